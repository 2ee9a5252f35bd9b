"use strict";
// The keys that work anywhere on a page. The tabs and the diagram have their own.

const SCROLL_STEP = 80; // pixels
const PAGING_KEYS = ["PageUp", "PageDown", "Home", "End"];

/** What the up and down keys visit in the panel. */
const stops = () =>
  [...byId("panel").querySelectorAll("button, summary")].filter((each) => each.checkVisibility());

/** To the next stop if it is in sight, or nearly. Otherwise it scrolls, so that no text is jumped over. */
function moveInPanel(from, step) {
  const top = byId("tabs").getBoundingClientRect().bottom;
  const isWithin = (margin) => (stop) => {
    const box = stop.getBoundingClientRect();
    return box.bottom > top - margin && box.top < innerHeight + margin;
  };
  const ahead = step > 0 ? stops() : stops().reverse();
  const at = ahead.indexOf(from);
  const next = ahead.slice(at + 1).find(isWithin(at < 0 ? 0 : SCROLL_STEP));
  if (!next) return shell.scroller().scrollBy(0, step * SCROLL_STEP);
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: "nearest" });
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  const isTyping = target === byId("search");
  const step = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (key === "/" && !isTyping) {
    byId("search").focus();
    byId("search").select();
  } else if (key === "Enter" && isTyping && shell.place.query) {
    const [first] = stops();
    first?.focus();
    first?.click();
  } else if (key === "Escape") shell.leave();
  else if (step) moveInPanel(target, step);
  else {
    // The browser scrolls what has the focus.
    const isPaging = PAGING_KEYS.includes(key) ? !isTyping : key === " " && target === document.body;
    if (isPaging && !byId("panel").contains(target)) byId("panel").focus({ preventScroll: true });
    return;
  }
  event.preventDefault();
});
