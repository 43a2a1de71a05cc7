// Keeps an open menu in its place. SimCord's page redraws every message to open one, and shuts it again if it is then
// off the screen. A message's height is wrong until its picture has loaded and mentions.js has been over it, so
// page.css holds each at its settled height while the page is busy.

const list = document.getElementById("channel-message-list");

const heights = new ResizeObserver((changes) => {
  for (const { target, borderBoxSize } of changes) {
    target.style.setProperty("--settled-height", `${borderBoxSize[0].blockSize}px`);
  }
});

function watchMessages() {
  heights.disconnect();
  for (const message of list.querySelectorAll(":scope > article")) heights.observe(message);
}

new MutationObserver(watchMessages).observe(list, { childList: true });
watchMessages();
