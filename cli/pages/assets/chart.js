"use strict";
// What both diagrams have: a canvas with its origin in the middle, marks that take the keyboard, and labels.

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Angles run clockwise from the top. */
const polar = (angle, radius) => ({ x: radius * Math.sin(angle), y: -radius * Math.cos(angle) });
const xy = ({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`;
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

const chart = {
  marks: [],
  ruler: document.createElement("canvas").getContext("2d"),

  /** Starts a drawing, if the canvas is in sight. Nothing is ever scaled, so text keeps its size. */
  clear() {
    this.hadFocus = byId("chart").contains(document.activeElement);
    ({ clientWidth: this.width, clientHeight: this.height } = byId("canvas"));
    this.ruler.font = `600 12px ${getComputedStyle(document.body).fontFamily}`;
    this.marks = [];
    return this.width > 0;
  },

  /** Ends a drawing, with its origin so far from the top. The whole diagram is one stop for the Tab key. */
  show(middle, ...layers) {
    const { width, height } = this;
    fill(byId("chart"), layers).setAttribute("viewBox", [-width / 2, -middle, width, height].join(" "));
    const first = this.marks[0]?.element;
    first?.setAttribute("tabindex", 0);
    if (this.hadFocus) first?.focus({ preventScroll: true });
  },

  onResize(redraw) {
    const observer = new ResizeObserver(() => {
      const { clientWidth: width, clientHeight: height } = byId("canvas");
      if (width > 0 && (width !== this.width || height !== this.height)) redraw();
    });
    observer.observe(byId("canvas"));
  },

  /** Something at a point that can be opened. Its `content` is drawn relative to the point. */
  mark(point, { label, classes, open }, ...content) {
    const onkeydown = (event) => {
      if (event.altKey) return; // with an arrow, it is the browser's Back or Forward
      if (event.key === "Enter" || event.key === " ") open();
      else if (event.key in DIRECTIONS) this.nearest(point, DIRECTIONS[event.key])?.element.focus();
      else return;
      event.preventDefault();
    };
    const onfocus = () =>
      this.marks.forEach((m) => m.element.setAttribute("tabindex", m.element === element ? 0 : -1));
    const onclick = () => {
      element.focus({ preventScroll: true });
      open();
    };
    const placed = { class: classes, transform: `translate(${xy(point)})` };
    const behaviour = { role: "button", tabindex: -1, "aria-label": label, onclick, onkeydown, onfocus };
    const element = svg("g.mark", { ...placed, ...behaviour }, svg("title", label), content);
    this.marks.push({ x: point.x, y: point.y, element });
    return element;
  },

  /** Something drawn apart from a mark, such as its name, that opens it too. */
  standIn: (mark, classes, ...content) =>
    svg(
      "g.stand-in",
      { class: classes, "aria-hidden": true, onclick: () => mark.dispatchEvent(new Event("click")) },
      content,
    ),

  /** The closest mark in a direction. Straying to the side counts double. */
  nearest(from, [dx, dy]) {
    const ahead = (to) => (to.x - from.x) * dx + (to.y - from.y) * dy;
    const cost = (to) => ahead(to) + 2 * Math.abs((to.x - from.x) * dy + (to.y - from.y) * dx);
    return this.marks.filter((mark) => ahead(mark) > 0.5).sort((a, b) => cost(a) - cost(b))[0];
  },

  disc: (radius) => [svg("circle.aura", { r: radius + 3.5 }), svg("circle.shape", { r: radius })],

  square: (radius) => [
    svg("circle.aura", { r: radius + 4 }),
    svg("rect.shape", { x: -radius, y: -radius, width: 2 * radius, height: 2 * radius, rx: 1.5 }),
  ],

  /** A diamond on a disc's edge, so many eighths of a turn from the top. */
  pin(radius, tone, eighths = 1) {
    const transform = `translate(${xy(polar((eighths * Math.PI) / 4, radius + 2.5))}) rotate(45)`;
    return svg("rect.pin", { class: tone, x: -4, y: -4, width: 8, height: 8, transform });
  },

  widthOf(text) {
    return this.ruler.measureText(visible(text)).width;
  },

  /** The end of a name says most, so it is the start that goes. */
  fitted(text, width) {
    if (this.widthOf(text) <= width) return text;
    let tail = [...text].slice(-60);
    while (tail.length > 1 && this.widthOf("…" + tail.join("")) > width) tail.shift();
    return "…" + tail.join("").replace(/^[^/]*(?=\/.+\/.)/, "");
  },

  /**
   * A name over a remark, beside the origin: to its right if `side` is 1, to its left if -1.
   * On one line the remark follows the name, if there is room for it.
   */
  caption(name, remark, { side, gap, room, isOneLine = false }) {
    const text = this.fitted(name, room);
    const [ofName, ofRemark] = [this.widthOf(text), this.widthOf(remark) * 0.88];
    const hasRemark = !isOneLine || ofName + ofRemark + 8 <= room;
    const width = (isOneLine ? ofName + hasRemark * (ofRemark + 8) : Math.max(ofName, ofRemark)) + 10;
    const height = isOneLine ? 18 : 34;
    const at = (offset, y) => ({ x: side * (gap + offset), y, "text-anchor": side > 0 ? "start" : "end" });
    return [
      svg("rect.aura", { x: side > 0 ? gap - 5 : 5 - gap - width, y: -height / 2, width, height, rx: 6 }),
      svg("text.strong", at(0, isOneLine ? 0 : -7), text),
      hasRemark && svg("text.small", isOneLine ? at(ofName + 8, 0) : at(0, 8), remark),
    ];
  },
};
