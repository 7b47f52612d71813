// Submit says what an opinion still lacks. The server holds the rule; this only saves a refusal.

const essence = (text) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}\p{S}]/gu, "");

function checkBallot() {
  const form = document.querySelector("form.ballot");
  if (!form) return;
  const sent = new FormData(form);
  const concerns = new Set(sent.getAll("concerns").map(essence).filter(Boolean)).size;
  const earlier = form.dataset.earlier;
  const moved = Boolean(earlier && sent.get("vote") && sent.get("vote") !== earlier);
  if (earlier) byId("moved").hidden = !moved;
  const onlyIf = byId("only-if");
  onlyIf.hidden = onlyIf.disabled = !sent.get("vote")?.startsWith("approve");
  const lacking = [
    !sent.get("vote") && "a vote",
    !sent.get("reasoning").trim() && "your reasoning",
    concerns < 2 && (concerns ? "a second, different concern" : "two concerns"),
    moved && !sent.get("changed_because").trim() && "the argument that moved you",
  ].filter(Boolean);
  byId("submit-opinion").disabled = lacking.length > 0;
  byId("lacking").textContent = lacking.length
    ? `To submit, add ${new Intl.ListFormat("en-GB").format(lacking)}.`
    : "An opinion is final once you submit it.";
}

on("input", "form.ballot", checkBallot);
addEventListener("pageshow", checkBallot);
document.addEventListener("unswayed:shown", checkBallot);

// A click on a line's number gives its place to the concern in hand, or to the first without one.
let concernInHand;
on("focusin", ".ballot .concern", (concern) => (concernInHand = concern));
on("click", ".voting:has(.ballot) [data-path] [data-line]", (line, event) => {
  const margin = parseFloat(getComputedStyle(line).paddingLeft);
  if (!line.dataset.line || event.offsetX > margin) return;
  const places = [...document.querySelectorAll(".ballot [name=place]")];
  const place =
    places.find((input) => concernInHand?.contains(input)) ??
    places.find((input) => !input.value) ??
    places.at(-1);
  place.value = `${line.closest("[data-path]").dataset.path}:${line.dataset.line}`;
  place.dispatchEvent(new Event("input", { bubbles: true }));
  place.closest(".concern").querySelector("textarea").focus();
});

// A half-written ballot outlasts a reload. It is kept in this tab alone, and for this voter.
const draftKey = (form) => `ballot ${form.dataset.voter} ${form.action} ${form.id}`;

on("input", "form.ballot", (form) => {
  const typed = [...new FormData(form)].filter(([name]) => !["form_token", "round"].includes(name));
  sessionStorage.setItem(draftKey(form), JSON.stringify(typed));
});

function restoreBallot() {
  const form = document.querySelector("form.ballot");
  const typed = form && JSON.parse(sessionStorage.getItem(draftKey(form)));
  if (!typed) return;
  const seen = {};
  for (const [name, value] of typed) {
    const place = (seen[name] = (seen[name] ?? -1) + 1);
    const inputs = () => form.querySelectorAll(`[name="${name}"]`);
    if (!inputs()[place]) form.querySelector("[data-adds]").click();
    if (name === "vote") form.elements.vote.value = value;
    else inputs()[place].value = value;
  }
  checkBallot();
  form.dispatchEvent(new Event("input", { bubbles: true }));
}
addEventListener("DOMContentLoaded", restoreBallot);

on("htmx:finally:request", "form.ballot", (form, { detail }) => {
  if (detail.ctx.response?.status < 300) sessionStorage.removeItem(draftKey(form));
});
on("submit", "#sign-out", () => sessionStorage.clear());
