// What the page does between the server's updates: tabs, panels and steppers. It knows no rule.
import { onRefused, onSent } from "./requests.js";

const $ = (selector) => document.querySelector(selector);
const { body } = document;
const [panel, dialog, toast] = ["#panel", "#dialog", "#toast"].map($);

function show(tab) {
  body.dataset.tab = tab;
  for (const button of document.querySelectorAll(".tabs button")) {
    if (button.dataset.show === tab) button.setAttribute("aria-current", "page");
    else button.removeAttribute("aria-current");
  }
  body.dispatchEvent(new Event("tab-changed"));
}
show(body.dataset.tab);

let opener;
function close(inside) {
  const open = inside.closest("dialog");
  if (open) return open.close();
  panel.replaceChildren();
  opener?.focus({ preventScroll: true });
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("dialog") && !target.matches(":hover")) target.close();
  const control = target.closest("[data-show], [data-open], [data-close], [data-step]");
  if (!control) return;
  const { show: tab, open, step } = control.dataset;
  if (tab) show(tab);
  else if (open) document.getElementById(open).showModal();
  else if (step) {
    const input = control.parentElement.querySelector("input");
    input.stepUp(Number(step));
    input.dispatchEvent(new Event("change", { bubbles: true }));
  } else close(control);
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Enter" && target.matches("[data-filter]")) event.preventDefault();
  if (key === "Escape" && !$("dialog[open]") && panel.firstChild) close(panel);
});

document.addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
  if (ctx.response?.status !== 200) return;
  // The reply to a correction must not reopen a dialog that has been closed since.
  const asked = ctx.target?.id === "dialog-body" && ctx.request.method === "GET";
  if ((asked || ctx.target === "#dialog-body") && !dialog.open) dialog.showModal();
  if (ctx.target === panel) {
    opener = ctx.sourceElement;
    (panel.querySelector("input[required]") ?? panel.querySelector("form")).focus();
  }
});

let hiding;
function announce(message, thanks = false) {
  if (message) toast.textContent = message;
  toast.classList.toggle("thanks", thanks);
  toast.hidePopover();
  toast.showPopover(); // again, so that it lies above a dialog opened since
  clearTimeout(hiding);
  hiding = setTimeout(() => toast.hidePopover(), 7000);
}
onRefused(announce);

onSent((form, response) => {
  toast.hidePopover();
  if (response.headers.has("HX-Retarget")) return; // it wants real dice
  // The lists' socket brings only a halt.
  if (body.matches(".lists") && response.status === 204 && !form.closest("#halted, .safe") && !response.headers.has("HX-Redirect")) location.reload();
  if (form.closest("#panel") && body.matches(".gm")) show("second");
  if (form.closest("#panel, #ask")) $("#act")?.scrollTo(0, 0);
  if (form.elements?.real) panel.replaceChildren();
  if (form.dataset.after === "close") close(form);
  if (form.dataset.thanks) announce(form.dataset.thanks, true);
});

document.addEventListener("click", ({ target }) => {
  const real = target.closest("details.real");
  if (real) requestAnimationFrame(() => real.scrollIntoView({ block: "nearest" }));
});

// A long list of names narrows as you type. Those that are ticked stay.
document.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-filter]")) return;
  const wanted = target.value.trim().toLowerCase();
  for (const label of target.nextElementSibling.children) {
    label.hidden = !label.control.checked && !label.textContent.toLowerCase().includes(wanted);
  }
});

// Advice comes after its question, and must not change what someone has picked by then.
const touched = new WeakSet();
document.addEventListener("change", ({ target }) => touched.add(target.closest(".pool") ?? body));
function pickTheBest(pool) {
  if (touched.has(pool)) return;
  for (const die of pool.elements) die.checked = pool.dataset.best.split(" ").includes(die.value);
  pool.dispatchEvent(new Event("change", { bubbles: true }));
}

document.addEventListener("htmx:ws:close", () => ($("#offline").hidden = document.hidden));
document.addEventListener("htmx:ws:after:message:incoming", () => {
  $("#offline").hidden = true;
  body.dataset.live = "";
  document.querySelectorAll(".pool[data-best]").forEach(pickTheBest);
  body.dispatchEvent(new Event("table-changed"));
});
