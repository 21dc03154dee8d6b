// Follows a test of a fight. The server works out and draws everything, and stops when the
// request is dropped.
const $ = (id) => document.getElementById(id);
let asking = new AbortController();

async function* messages(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part; !(part = await reader.read()).done; ) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
  if (rest) yield JSON.parse(rest); // a refusal
}

function show(form, part) {
  form.dataset.showing = part;
  if (part === "picking") $("fight-found").replaceChildren(); // or Enter would press its button
  form.querySelector(".body").scrollTo(0, 0);
  (part === "found" ? $("fight-found") : form).focus({ preventScroll: true });
}

async function run(form, button) {
  asking.abort();
  const { signal } = (asking = new AbortController());
  const body = new URLSearchParams(new FormData(form));
  if (button?.name) body.set(button.name, button.value);
  if (button?.dataset.seed) body.set("seed", button.dataset.seed);
  const [problem, bar] = [$("fight-problem"), $("fight-progress")];
  problem.textContent = "";
  bar.removeAttribute("value");
  form.dataset.running = "";
  $("fight-cancel").focus();
  let error = "The table did not answer; tap again.";
  try {
    const response = await fetch(form.dataset.run, { method: "POST", body, signal, headers: { Accept: "application/x-ndjson" } });
    for await (const message of messages(response)) {
      if (message.played) bar.value = message.played / message.of;
      if (message.error) error = message.error;
      if (message.html) {
        $("fight-found").innerHTML = message.html;
        error = "";
      }
    }
  } catch {}
  if (asking.signal !== signal) return;
  delete form.dataset.running;
  if (!signal.aborted) problem.textContent = error;
  if (!error) show(form, "found");
  else if ([$("fight-cancel"), document.body].includes(document.activeElement)) form.focus({ preventScroll: true });
}

document.addEventListener("submit", (event) => {
  if (event.target.id !== "fight") return;
  event.preventDefault();
  run(event.target, event.submitter);
});
document.addEventListener("click", ({ target }) => {
  if (target.closest("#fight-cancel")) asking.abort();
  if (target.closest("#fight-change")) show($("fight"), "picking");
});
// A result must be of the sides that the form shows, and no one waits at a panel that has gone.
document.addEventListener("change", ({ target }) => target.closest("#fight") && asking.abort());
new MutationObserver(() => asking.abort()).observe($("panel"), { childList: true });
