// Dialogs, menus, tabs, rows that can be added, copying, and replying in a debate.

on("click", "[data-opens]", (button) => {
  button.closest("details.menu")?.removeAttribute("open");
  byId(button.dataset.opens).showModal();
});
on("click", "[data-closes]", (button) => button.closest("dialog").close());
on("close", "#secrets dialog", (dialog) => dialog.remove(), { capture: true });

on("click", "#unsent-dismiss", () => {
  byId("unsent").hidden = true;
  byId("unsent-text").value = "";
});

on("click", "html", (_, event) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(event.target)) menu.open = false;
  }
});
on("keydown", "details.menu[open]", (menu, event) => {
  if (event.key !== "Escape") return;
  menu.open = false;
  menu.querySelector("summary").focus();
});

on("click", "#nav-switch", (button) => {
  button.ariaExpanded = String(document.documentElement.classList.toggle("nav-open"));
});

// A link to something folded away unfolds it.
function unfold(hash) {
  let fold = byId(hash.slice(1))?.closest("details");
  for (; fold; fold = fold.parentElement.closest("details")) fold.open = true;
}
on("click", "a[href^='#']", (link) => unfold(link.hash));
addEventListener("DOMContentLoaded", () => unfold(location.hash));

const tabsBeside = (tab) => [...tab.parentElement.querySelectorAll("[role=tab]")];

on("click", "[role=tab]", (chosen) => {
  for (const tab of tabsBeside(chosen)) {
    tab.ariaSelected = String(tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
});
on("keydown", "[role=tab]", (tab, event) => {
  const tabs = tabsBeside(tab);
  const here = tabs.indexOf(tab);
  const next = { ArrowLeft: here - 1, ArrowRight: here + 1, Home: 0, End: -1 }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  tabs.at(next % tabs.length).focus();
  tabs.at(next % tabs.length).click();
});

on("click", "[data-adds]", (button) => {
  const rows = byId(button.dataset.adds);
  rows.append(byId(`${rows.id}-row`).content.cloneNode(true));
  rows.lastElementChild.querySelector("input, textarea").focus();
  rows.dispatchEvent(new Event("input", { bubbles: true }));
});
on("click", "[data-removes]", (button) => {
  const rows = button.closest(".rows");
  button.closest(".rows > *").remove();
  document.querySelector(`[data-adds="${rows.id}"]`).focus();
  rows.dispatchEvent(new Event("input", { bubbles: true }));
});

on("click", "[data-copies]", async (button) => {
  byId(button.dataset.copies).select();
  // There is no clipboard on plain HTTP. The text is selected all the same.
  await navigator.clipboard?.writeText(byId(button.dataset.copies).value);
  button.lastChild.textContent = navigator.clipboard ? "Copied" : "Selected";
});

function replyTo(id, author) {
  byId("say").elements.reply_to.value = id;
  byId("replying").hidden = !id;
  byId("replying-to").textContent = author;
}
on("click", "[data-replies]", (button) => {
  replyTo(button.dataset.replies, button.dataset.author);
  byId("say").dataset.dirty = "";
  byId("say").elements.content.focus();
});
on("reset", "#say", () => replyTo("", ""));
on("keydown", "#say textarea", (input, event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  input.form.requestSubmit();
});
