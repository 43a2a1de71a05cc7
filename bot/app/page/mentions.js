// Shows a mention of a command, `</next:123>`, as Discord does: its name, which a tap puts into the message box.

const list = document.getElementById("channel-message-list");
const input = document.getElementById("channel-composer-input");

const MENTION = /<(\/[\w -]+):\d+>/;

function mention(name) {
  return Object.assign(document.createElement("span"), { className: "mention command", textContent: name });
}

function showMentions() {
  const walker = document.createTreeWalker(list, NodeFilter.SHOW_TEXT);
  const raw = [];
  while (walker.nextNode()) {
    if (MENTION.test(walker.currentNode.data) && !walker.currentNode.parentElement.closest("code")) {
      raw.push(walker.currentNode);
    }
  }
  // Splitting by a pattern with one group puts the names at the odd places.
  for (const text of raw) text.replaceWith(...text.data.split(MENTION).map((part, at) => (at % 2 ? mention(part) : part)));
}

new MutationObserver(showMentions).observe(list, { childList: true, subtree: true });
list.addEventListener("click", (event) => {
  if (!event.target.matches(".mention.command")) return;
  input.value = event.target.textContent;
  input.focus();
  input.dispatchEvent(new Event("input", { bubbles: true }));
});
