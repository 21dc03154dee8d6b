// A picture is sent as soon as it is picked; its form then carries only its id.
import { refuse } from "./requests.js";

document.addEventListener("change", async ({ target }) => {
  const [file] = target.files ?? [];
  if (!file || !target.dataset.upload) return;
  const { form } = target;
  form.inert = true;
  try {
    const response = await fetch(target.dataset.upload, { method: "POST", body: file, headers: { Accept: "application/json" } });
    const { picture, error } = await response.json();
    if (error) return refuse(error);
    form.elements.picture.value = picture;
    const shown = form.querySelector("img");
    if (shown) Object.assign(shown, { src: `${target.dataset.pictures}${picture}`, hidden: false });
    form.inert = false;
    if ("submit" in target.dataset) form.requestSubmit();
  } catch {
    refuse("The picture did not arrive; try again, or pick a smaller one.");
  } finally {
    form.inert = false;
    target.value = "";
  }
});
