// Paper is light, whichever theme this browser keeps.
document.documentElement.dataset.theme = "light";
document.addEventListener("click", ({ target }) => target.closest("[data-print]") && print());
