// A file is sent as soon as it is picked, and again by each button in the answer, so that the
// server keeps nothing between a preview and the import.
const picked = new WeakMap();

async function send(form, submitter) {
  const answer = form.querySelector("[data-answer]");
  const say = (text, kind) => answer.replaceChildren(Object.assign(document.createElement("p"), { textContent: text, className: kind }));
  // A form that is data-typed is itself the file: its fields could be too long for an address.
  const fields = new URLSearchParams(new FormData(form, submitter)), typed = "typed" in form.dataset;
  const file = picked.get(form) ?? new Blob([typed ? fields : form.querySelector("[data-pasted]")?.value ?? ""]);
  const { send: to, largest, fix = "check that it is the right one" } = form.dataset;
  if (file.size > largest) return say(`That file is larger than ${largest / 1e6} MB; ${fix}.`, "danger");
  const url = new URL(to, location.href);
  for (const [name, value] of typed ? [] : fields) url.searchParams.append(name, value);
  url.searchParams.set("file", file.name ?? "");
  form.inert = true;
  say("Reading…", "soft");
  try {
    const response = await fetch(url, { method: "POST", body: file, headers: { Accept: "application/json" } });
    const { html, go, error } = await response.json();
    if (go) return location.assign(go);
    if (error) return say(error, "danger");
    answer.innerHTML = html;
    window.htmx?.process(answer);
  } catch {
    say("The file did not arrive; pick it again.", "danger");
  } finally {
    form.inert = false;
    answer.scrollIntoView({ block: "nearest" });
  }
}

document.addEventListener("change", ({ target }) => {
  const [file] = target.files ?? [];
  if (!file || !target.form?.dataset.send) return;
  picked.set(target.form, file);
  target.value = ""; // or picking the same file, once it is corrected, would do nothing
  send(target.form);
});

document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-pasted]")) picked.delete(target.form);
});

document.addEventListener("submit", (event) => {
  if (!event.target.dataset.send) return;
  event.preventDefault();
  send(event.target, event.submitter);
});
