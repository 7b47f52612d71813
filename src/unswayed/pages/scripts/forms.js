// htmx sends each form, and the form stays in the page: a refusal loses nothing, files included.

const NO_ANSWER = "The server did not answer. Your text is still here: try again.";

const byId = (id) => document.getElementById(id);
const fromHome = (path) => document.querySelector("link[rel=home]").href + path;
const on = (type, selector, handle, options) =>
  document.addEventListener(
    type,
    (event) => {
      const element = event.target.closest?.(selector);
      if (element) handle(element, event);
    },
    options,
  );

function toast(message) {
  const region = byId("toast");
  region.textContent = message;
  clearTimeout(region.timer);
  region.timer = setTimeout(() => region.replaceChildren(), 6000);
}

const isProblem = (response) => response?.headers.get("Content-Type")?.includes("problem+json");

function clearRefusal(form) {
  for (const shown of form.querySelectorAll(".refusal")) shown.remove();
  for (const input of form.querySelectorAll("[aria-invalid]")) {
    input.removeAttribute("aria-invalid");
    input.removeAttribute("aria-errormessage");
  }
}

// `policy.overlap` is looked for as that, as `overlap`, and as `policy`.
function controlFor(form, field) {
  const parts = field.split(".");
  for (const name of [field, parts.at(-1), parts[0]]) {
    const control = form.querySelector(`[data-field="${CSS.escape(name)}"]`);
    if (control) return control;
  }
}

function refuse(form, { detail, field }) {
  if (form.matches(".single")) return toast(detail);
  const refusal = Object.assign(document.createElement("p"), {
    id: `${form.id}-refusal`,
    className: "refusal",
    role: "alert",
    textContent: detail,
  });
  const control = field && controlFor(form, field);
  const buttons = form.querySelector(":scope > .buttons");
  if (control) control.append(refusal);
  else if (buttons) buttons.before(refusal);
  else form.append(refusal);
  refusal.closest("details")?.setAttribute("open", "");
  byId(`${refusal.closest("[role=tabpanel]")?.id}-tab`)?.click();
  const input = control?.querySelector("input, textarea, select");
  input?.setAttribute("aria-invalid", "true");
  input?.setAttribute("aria-errormessage", refusal.id);
  input?.focus();
  refusal.scrollIntoView({ block: "nearest" });
  form.dataset.dirty = "";
}

function askFirst(form, submitter) {
  const dialog = byId("confirm");
  byId("confirm-question").textContent = form.dataset.confirm;
  byId("confirm-yes").textContent = submitter.textContent;
  byId("confirm-yes").onclick = () => {
    dialog.close();
    form.confirmed = true;
    form.requestSubmit(submitter);
    form.confirmed = false;
  };
  dialog.showModal();
}

on("input", "form[hx-post]", (form) => (form.dataset.dirty = ""));

on(
  "submit",
  "form[hx-post]",
  (form, event) => {
    const isBusy = form.ariaBusy === "true";
    if (!isBusy && (form.confirmed || !form.dataset.confirm)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!isBusy) askFirst(form, event.submitter);
  },
  { capture: true },
);

// A quick answer may come between the two clicks of a double click.
on("click", "form[hx-post] button", (_, event) => event.detail > 1 && event.preventDefault());

// A problem quotes what people wrote, so htmx must not search it for markup to swap in.
on("htmx:after:request", "form[hx-post]", (_, event) => {
  if (isProblem(event.detail.ctx.response)) event.preventDefault();
});

on("htmx:before:request", "form[hx-post]", (form, event) => {
  if (event.target !== form) return;
  clearRefusal(form);
  form.ariaBusy = "true";
});

on("htmx:finally:request", "form[hx-post]", (form, event) => {
  if (event.target !== form) return;
  const { response, text } = event.detail.ctx;
  const notice = decodeURIComponent(response?.headers.get("Unswayed-Notice") ?? "");
  // The form stays busy until the next page is there, or a second click would send it again.
  if (response?.headers.has("HX-Redirect")) return sessionStorage.setItem("notice", notice);
  form.ariaBusy = null;
  form.closest("details.menu")?.removeAttribute("open");
  if (response?.status < 300) {
    delete form.dataset.dirty;
    form.reset();
    form.closest("dialog")?.close();
    if (notice) toast(notice);
    byId("secrets")?.querySelector("dialog")?.showModal();
  } else if (isProblem(response)) {
    refuse(form, JSON.parse(text));
  } else if (response?.status === 412) {
    byId("conflict").focus();
  } else {
    refuse(form, { detail: NO_ANSWER });
  }
  document.dispatchEvent(new Event("unswayed:changed"));
});

on("change", "input[type=file]", (input) => {
  const size = [...input.files].reduce((sum, file) => sum + file.size, 0);
  const limit = Number(input.dataset.megabytes);
  const fault = `One form takes ${limit} MB of files. Choose smaller ones.`;
  input.setCustomValidity(size > limit * 2 ** 20 ? fault : "");
  input.reportValidity();
});

addEventListener("pageshow", (event) => {
  if (event.persisted) return location.reload();
  const notice = sessionStorage.getItem("notice");
  sessionStorage.removeItem("notice");
  if (notice) toast(notice);
  document.querySelector("form[data-sends-itself]")?.requestSubmit();
});
