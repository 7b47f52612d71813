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
