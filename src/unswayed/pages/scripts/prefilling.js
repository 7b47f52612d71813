// Buttons that write into a form: what a model wrote, or a card's test as a proposal.

function fill(within, values) {
  for (const [name, value] of Object.entries(values)) {
    within.querySelector(`[name="${name}"]`).value = value;
  }
}

// A second draft takes the place of the first, but for the rows that someone has edited.
function fillRows(rows, drafted) {
  for (const row of rows.querySelectorAll("[data-drafted]")) row.remove();
  for (const values of drafted) {
    rows.append(byId(`${rows.id}-row`).content.cloneNode(true));
    fill(rows.lastElementChild, values);
    rows.lastElementChild.dataset.drafted = "";
  }
  rows.closest("details").open = true;
}
on("input", "[data-drafted]", (row) => delete row.dataset.drafted);

on("click", "[data-asks]", async (button) => {
  const { form, dataset } = button;
  if (form.ariaBusy === "true") return;
  clearRefusal(form);
  form.ariaBusy = button.ariaBusy = "true";
  const asked = { method: "POST", body: new FormData(form), headers: { "HX-Request": "true" } };
  const answer = await fetch(dataset.asks, asked)
    .then((response) => response.json())
    .catch(() => ({ detail: NO_ANSWER }));
  form.ariaBusy = button.ariaBusy = null;
  if (answer.detail) return refuse(form, answer);
  fill(form, answer.fields ?? {});
  if (answer.rows) fillRows(byId(dataset.into), answer.rows);
  if (answer.html) byId(dataset.into).innerHTML = answer.html;
  if (answer.notice) toast(answer.notice);
  form.dispatchEvent(new Event("input", { bubbles: true }));
});

on("click", "[data-fills]", ({ dataset }) => {
  const form = byId(dataset.opens).querySelector("form");
  if (form.filledWith !== dataset.fills || !("dirty" in form.dataset)) {
    fill(form, JSON.parse((form.filledWith = dataset.fills)));
  }
  form.dataset.dirty = "";
});

// Enter would send the whole form, and so start a run.
on("keydown", ".beside input", (input, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  input.closest(".beside").querySelector("[data-asks]").click();
});
