// Keeps the lab's page in step with its form. The server works out and draws everything.
const $ = (id) => document.getElementById(id);
const form = $("lab");
let asking = new AbortController();

const pause = (ms) => new Promise((done) => setTimeout(done, ms));

function swap(page, wanted) {
  for (const fresh of page.querySelectorAll("[data-part]")) {
    const old = $(fresh.id);
    if (!old || old === fresh || !wanted(fresh.id)) continue;
    if (fresh.dataset.shape && fresh.dataset.shape === old.dataset.shape) continue;
    const focused = old.contains(document.activeElement) && document.activeElement;
    old.replaceWith(fresh);
    if (focused) ($(focused.id) ?? fresh.querySelector("select, button"))?.focus({ preventScroll: true });
  }
}

async function load(path, query, signal) {
  const response = await fetch(`${path}?${query}`, { signal });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  signal.throwIfAborted();
  if (!page.querySelector("[data-part]")) throw new Error(response.statusText);
  return page;
}

// Asking again drops the last request, and the server then stops working on it.
async function update(wait, button) {
  asking.abort();
  const { signal } = (asking = new AbortController());
  const query = new URLSearchParams(new FormData(form));
  if (button?.name) query.set(button.name, button.value);
  for (const id of ["odds", "map"]) $(id).ariaBusy = "true";
  try {
    await pause(wait);
    swap(await load("/lab/odds", query, signal), (id) => id !== "map");
    showLink();
    await pause(wait);
    swap(await load("/lab/map", new URL($("link").value).searchParams, signal), (id) => id === "map");
  } catch {
    if (signal.aborted) return;
    const message = Object.assign(document.createElement("p"), { className: "card problem" });
    $("gist").textContent = message.textContent = "Astragal did not answer; change something to try again.";
    $("odds").replaceChildren(message);
    $("map").replaceChildren();
    for (const id of ["odds", "map"]) $(id).ariaBusy = null;
  }
}

// The server cannot know the address by which a tunnel's visitors reach it.
function showLink() {
  const link = `${location.origin}/lab?${$("link").value.split("?")[1]}`;
  $("link").value = link;
  $("copy").textContent = "Copy";
  try {
    history.replaceState(null, "", link);
  } catch {} // Safari allows only so many in ten seconds
}

form.addEventListener("input", ({ target }) => {
  const { slides, clears } = target.dataset;
  const slider = $(`${target.id}:slider`);
  if (slides) $(slides).value = target.value;
  if (clears && $(clears)) $(clears).value = "";
  if (slider && target.value && target.validity.valid) {
    slider.min = Math.min(slider.min, target.value);
    slider.max = Math.max(slider.max, target.value);
    slider.value = target.value;
  }
  update(slides ? 40 : target.matches("input.field") ? 250 : 0);
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  update(0, event.submitter);
});

// navigator.clipboard is missing over plain HTTP.
form.addEventListener("click", ({ target }) => {
  if (target.id !== "link" && target.id !== "copy") return;
  $("link").focus();
  $("link").setSelectionRange(0, $("link").value.length);
  if (target.id === "copy") target.textContent = document.execCommand("copy") ? "Copied" : "Copy it by hand";
});

document.querySelector("[data-option=light]").checked = !!remembered.get("light");
$("copy").hidden = false;
showLink();
