// The model picker, and the preview of who will sit. The server renders both.

const PREVIEW_MS = 250;

const fragment = async (url, options) => {
  const response = await fetch(url, { ...options, headers: { "HX-Request": "true" } });
  if (!response.ok) throw new Error(response.statusText);
  const template = document.createElement("template");
  template.innerHTML = await response.text();
  return template.content;
};

const hint = (textContent) =>
  Object.assign(document.createElement("p"), { className: "hint", textContent });

let offeredModels;

function loadModels() {
  offeredModels ??= fragment(fromHome("models")).then(
    (offered) => (document.body.append(offered.querySelector("datalist")), offered),
    () => (offeredModels = null),
  );
  return offeredModels;
}

const linesOf = (picker) =>
  picker
    .querySelector("textarea")
    .value.split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

function updatePicker(picker) {
  const chosen = linesOf(picker);
  const words = picker.querySelector("[data-finds]").value.toLowerCase().split(/\s+/);
  for (const box of picker.querySelectorAll("[data-picks]")) {
    box.checked = chosen.includes(box.value);
    box.closest("li").hidden = !words.every((word) => box.value.toLowerCase().includes(word));
  }
  const none = picker.querySelector("[data-none]");
  if (none) none.hidden = !!picker.querySelector("li:not([hidden])");
}

async function fillPicker(fold) {
  const place = fold.querySelector("[data-offered]");
  if (!fold.open || !place || place.querySelector("ul")) return;
  const failure = "The list did not load. Type the names below, or unfold this again.";
  place.replaceChildren((await loadModels())?.cloneNode(true) ?? hint(failure));
  updatePicker(place.closest(".picker"));
}

on("toggle", "details.fold", fillPicker, { capture: true });
on("focusin", "[list=known-models]", loadModels);

on("input", ".picker", (picker, { target }) => {
  if (target.matches("[data-picks]")) {
    const others = linesOf(picker).filter((line) => line !== target.value);
    const lines = target.checked ? [...others, target.value] : others;
    picker.querySelector("textarea").value = lines.join("\n");
  }
  updatePicker(picker);
});
document.addEventListener("unswayed:shown", () =>
  document.querySelectorAll(".picker").forEach(updatePicker),
);

// Enter in a search box would send the form, and so start a run.
on("keydown", ".picker input", (_, event) => event.key === "Enter" && event.preventDefault());

on("click", "[data-shows]", (button) => {
  const input = byId(button.dataset.shows);
  input.closest("details").open = true;
  input.focus();
  input.closest(".picker").scrollIntoView({ block: "start" });
});

// A proposal's own file is sent if it is light, since a diff gets another default pack.
const isLightText = (file) => file.name && file.size < 2 ** 20 && !/\.(pdf|docx)$/i.test(file.name);

async function showSeating(place) {
  const body = new FormData();
  for (const [name, value] of new FormData(place.closest("form"))) {
    const isSent = !(value instanceof File) || (name === "document" && isLightText(value));
    if (isSent) body.append(name, value);
  }
  const { signal } = (place.asking = new AbortController());
  const asked = { method: "POST", body, signal };
  const shown = await fragment(place.dataset.seating, asked).catch(() =>
    hint("The server did not say who will sit."),
  );
  if (signal.aborted) return;
  place.ariaBusy = null;
  // A screen reader would read an unchanged panel out again after each word typed.
  if (shown.textContent !== place.textContent) place.replaceChildren(shown);
}

function askForSeating(within, delay) {
  const place = within.querySelector("[data-seating]");
  if (!place) return;
  place.ariaBusy = "true";
  place.asking?.abort();
  clearTimeout(place.timer);
  place.timer = setTimeout(() => showSeating(place), delay);
}

on("click", "[data-opens]", (button) => askForSeating(byId(button.dataset.opens), 0));
on("input", "form", (form) => askForSeating(form, PREVIEW_MS));
