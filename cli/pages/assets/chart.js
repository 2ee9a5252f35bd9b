"use strict";
// What both diagrams have: a canvas with its origin in the middle, marks that take the keyboard, and labels.

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const MIN_CANVAS = { width: 760, height: 520 }; // in less room the drawing is scaled down

/** Angles run clockwise from the top. */
const polar = (angle, radius) => ({ x: radius * Math.sin(angle), y: -radius * Math.cos(angle) });
const xy = ({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`;
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

const chart = {
  marks: [],
  ruler: document.createElement("canvas").getContext("2d"),

  /** Starts a drawing, and gives its size. */
  clear() {
    const { clientWidth, clientHeight } = byId("canvas");
    const scale = Math.min(clientWidth / MIN_CANVAS.width, clientHeight / MIN_CANVAS.height, 1);
    const { width, height } = scale
      ? { width: clientWidth / scale, height: clientHeight / scale }
      : MIN_CANVAS;
    byId("chart").setAttribute("viewBox", [-width / 2, -height / 2, width, height].join(" "));
    this.ruler.font = `600 12px ${getComputedStyle(document.body).fontFamily}`;
    this.marks = [];
    return { width, height };
  },

  /** Ends a drawing. The whole diagram is one stop for the Tab key. */
  show(...layers) {
    const hadFocus = byId("figure").contains(document.activeElement);
    fill(byId("chart"), layers);
    const first = this.marks[0]?.element;
    first?.setAttribute("tabindex", 0);
    if (hadFocus && document.activeElement === document.body) first?.focus();
  },

  onResize(redraw) {
    const size = () => `${byId("canvas").offsetWidth} ${byId("canvas").offsetHeight}`;
    let drawn = size();
    new ResizeObserver(() => drawn !== (drawn = size()) && redraw()).observe(byId("canvas"));
  },

  /** Something at a point that can be opened. Its `content` is drawn relative to the point. */
  mark(point, { label, classes, open }, ...content) {
    const onkeydown = (event) => {
      if (event.key === "Enter" || event.key === " ") open();
      else if (event.key in DIRECTIONS) this.nearest(point, DIRECTIONS[event.key])?.element.focus();
      else return;
      event.preventDefault();
    };
    const onfocus = () =>
      this.marks.forEach((m) => m.element.setAttribute("tabindex", m.element === element ? 0 : -1));
    const onclick = () => {
      element.focus();
      open();
    };
    const placed = { class: classes, transform: `translate(${xy(point)})` };
    const behaviour = { role: "button", tabindex: -1, "aria-label": label, onclick, onkeydown, onfocus };
    const element = svg("g.mark", { ...placed, ...behaviour }, svg("title", label), content);
    this.marks.push({ x: point.x, y: point.y, element });
    return element;
  },

  /** The closest mark in a direction. Straying to the side counts double. */
  nearest(from, [dx, dy]) {
    const ahead = (to) => (to.x - from.x) * dx + (to.y - from.y) * dy;
    const cost = (to) => ahead(to) + 2 * Math.abs((to.x - from.x) * dy + (to.y - from.y) * dx);
    return this.marks.filter((mark) => ahead(mark) > 0.5).sort((a, b) => cost(a) - cost(b))[0];
  },

  disc: (radius) => [svg("circle.aura", { r: radius + 3.5 }), svg("circle.shape", { r: radius })],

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

  /** A name over a remark, beside the origin: to its right if `side` is 1, to its left if -1. */
  caption(name, remark, { side, gap, room }) {
    const text = this.fitted(name, room);
    const width = Math.max(this.widthOf(text), remark ? this.widthOf(remark) * 0.88 : 0) + 10;
    const at = { x: side * gap, "text-anchor": side > 0 ? "start" : "end" };
    const height = remark ? 34 : 18;
    return [
      svg("rect.aura", { x: side > 0 ? gap - 5 : 5 - gap - width, y: -height / 2, width, height, rx: 6 }),
      svg("text.strong", { ...at, y: remark ? -7 : 0 }, text),
      remark && svg("text.small", { ...at, y: 8 }, remark),
    ];
  },
};
