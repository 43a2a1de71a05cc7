// Keeps the newest answer in view. SimCord's page stays where it was, and after a reload goes to the oldest message.

const app = document.getElementById("preview-app");
const timeline = document.getElementById("channel-timeline");
const list = document.getElementById("channel-message-list");

let followed = null; // the id of the message to keep in view, until the reader scrolls
let newest = 0n;
let viewer = null;
let answered = null; // the last action whose answer was followed

function idsOnPage() {
  return [...list.querySelectorAll(":scope > article")].map((message) => BigInt(message.dataset.messageId));
}

function isTracker(id) {
  const message = list.querySelector(`:scope > article[data-message-id="${id}"]`);
  return message.textContent.includes("📜");
}

// The message that answers the last action: the first new one, or else one that the action changed in place.
// A tracker that has moved down comes just before the answer.
function answerAmong(ids, action) {
  const added = ids.filter((id) => id > newest);
  const fresh = added.find((id) => !isTracker(id)) ?? added[0];
  if (fresh !== undefined || !action || action.requestId === answered) return fresh;
  const changed = action.outcomes?.find((outcome) => outcome.messageId);
  return changed && BigInt(changed.messageId);
}

// Shows as much as fits from the top of the followed message down.
function scroll() {
  const message = list.querySelector(`:scope > article[data-message-id="${followed}"]`);
  if (message) timeline.scrollTop += message.getBoundingClientRect().top - timeline.getBoundingClientRect().top;
}

function rendered() {
  const ids = idsOnPage();
  if (app.getAttribute("aria-busy") === "true" || !ids.length) return;
  const { viewerId, lastAction } = window.simcordPreview;
  if (viewerId !== viewer) {
    viewer = viewerId;
    followed = ids.at(-1);
  } else {
    followed = answerAmong(ids, lastAction) ?? followed;
  }
  answered = lastAction?.requestId;
  if (ids.at(-1) > newest) newest = ids.at(-1);
  scroll();
}

new MutationObserver(rendered).observe(app, { attributeFilter: ["aria-busy"] });
// Pictures and fonts arrive late, and a phone's keyboard takes room.
const sizes = new ResizeObserver(() => requestAnimationFrame(scroll));
sizes.observe(list);
sizes.observe(timeline);
for (const gesture of ["wheel", "touchmove", "pointerdown", "keydown"]) {
  timeline.addEventListener(gesture, () => (followed = null), { passive: true });
}
document.getElementById("history-older").addEventListener("click", () => (followed = null));
