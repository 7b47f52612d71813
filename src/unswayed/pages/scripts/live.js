// One stream says when something changed. The page then reads itself again and morphs into that.

const SETTLE_MS = 120;
const RECONNECT_MS = 2000;
const CLOCK_MS = 60_000;

// What the reader did to the page is theirs: half-typed forms, open panels and chosen tabs.
htmx.registerExtension("readers-state", {
  htmx_before_morph_node: (node) =>
    !node.matches("form[data-dirty], form[aria-busy], form:has(:is(textarea, input):focus)"),
  htmx_before_morph_attr: (node, { attrName }) =>
    !(attrName === "open" && node.matches("details, dialog")) &&
    !(["aria-selected", "tabindex", "hidden"].includes(attrName) && node.matches("[role^=tab]")),
});

const typedInputs = () =>
  [...document.querySelectorAll("#app form[data-dirty] :is(textarea, input[type=text])")].filter(
    (input) => input.value.trim() && input.value !== input.defaultValue,
  );

function handBack(texts) {
  if (!texts.length) return;
  const kept = byId("unsent-text");
  kept.value = [kept.value, ...texts].filter(Boolean).join("\n\n");
  byId("unsent").hidden = false;
}

function say(state) {
  for (const line of byId("connection").children) line.hidden = line.dataset.state !== state;
}

const chatBelowSight = () => byId("channel")?.getBoundingClientRect().bottom - innerHeight;

async function readAgain() {
  const address = location.href;
  const response = await fetch(address, { headers: { "HX-Request": "true" } });
  if ([401, 403, 404].includes(response.status)) {
    const wouldLose =
      "form[data-dirty], form[aria-busy], #secrets dialog[open], #unsent:not([hidden])";
    if (document.querySelector(wouldLose)) say(response.status === 401 ? "signed-out" : "gone");
    else location.reload();
    return;
  }
  if (!response.ok) throw new Error(response.statusText);
  const text = await response.text();
  // A form on its way will bring news of its own, and must still be there to hear its answer.
  if (address !== location.href || document.querySelector("form[aria-busy]")) return void refresh();
  const target = byId("app");
  const typed = typedInputs().map((input) => [input.form, input.value]);
  const wasAtChatsEnd = chatBelowSight() < 40;
  await htmx.swap({ text, target, sourceElement: target, select: "#app", swap: "outerMorph" });
  handBack(typed.filter(([form]) => !form.isConnected).map(([, text]) => text));
  if (wasAtChatsEnd && chatBelowSight() > 0) scrollBy(0, chatBelowSight());
  say(null);
  document.dispatchEvent(new Event("unswayed:shown"));
}

let isDue = false;
let isReading = false;

async function refresh() {
  isDue = true;
  if (isReading) return;
  isReading = true;
  while (isDue) {
    isDue = false;
    const began = performance.now();
    try {
      await readAgain();
    } catch {
      say("lost");
      isDue = true;
      await htmx.timeout(RECONNECT_MS);
    }
    // A heavy page asks less often.
    await htmx.timeout(SETTLE_MS + Math.min(performance.now() - began, RECONNECT_MS));
  }
  isReading = false;
}

let stream;

function follow() {
  stream?.close();
  // A browser has six connections to a host, so a tab out of sight gives its own up.
  if (document.hidden) return;
  const { after, subject } = byId("app").dataset;
  stream = new EventSource(fromHome(`live?${new URLSearchParams({ after, subject })}`));
  stream.onmessage = refresh;
  stream.onerror = () => {
    stream.close();
    refresh();
    setTimeout(follow, RECONNECT_MS);
  };
}

addEventListener("DOMContentLoaded", () => {
  if (!byId("app")) return;
  follow();
  document.addEventListener("visibilitychange", follow);
  document.addEventListener("unswayed:changed", refresh);
  addEventListener("beforeunload", () => (stream.onerror = () => setTimeout(follow, RECONNECT_MS)));
  // "Five minutes ago" changes with no event.
  setInterval(() => document.hidden || refresh(), CLOCK_MS);
});

on("input", "form[role=search]", (form) => {
  history.replaceState(null, "", `?${new URLSearchParams(new FormData(form))}`);
  refresh();
});
