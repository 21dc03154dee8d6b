// Each post carries a key. If no reply comes, the same post is sent again with the same key,
// so the table acts once however often it is tried.
const unanswered = new Map();
const sent = [];
const refused = [];
export const onSent = (listener) => sent.push(listener);
export const refuse = (message) => refused.forEach((listener) => listener(message));
export const onRefused = (listener) => refused.push(listener);

// crypto.randomUUID is missing over plain HTTP.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

document.addEventListener("htmx:config:request", ({ detail: { ctx } }) => {
  const { method, action, body } = ctx.request;
  if (method !== "POST") return;
  if (ctx.sourceElement.querySelector?.("details.real[open]")) body.set("real", "1");
  ctx.post = `${action} ${new URLSearchParams(body)}`;
  ctx.key = unanswered.get(ctx.post) ?? newKey();
  body.set("key", ctx.key);
});

document.addEventListener("htmx:before:response", ({ detail: { ctx } }) => {
  // After a fault of the server's or a proxy's, the post may have counted all the same. Nor does
  // a 429 say whether an earlier try did.
  if (ctx.post && (ctx.response.status >= 500 || ctx.response.status === 429)) unanswered.set(ctx.post, ctx.key);
  else unanswered.delete(ctx.post);
  if (ctx.response.status >= 400) refuse();
  else if (ctx.post) sent.forEach((listener) => listener(ctx.sourceElement, ctx.response));
});

document.addEventListener("htmx:error", ({ detail: { ctx, error } }) => {
  if (!ctx || ctx.response || (!ctx.post && error?.name === "AbortError")) return;
  if (ctx.post) unanswered.set(ctx.post, ctx.key);
  refuse("The table did not answer; tap again. It will not count twice.");
});
