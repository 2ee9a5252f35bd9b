"use strict";
// The parts that the panel's views are made of.

const FIRST_ROWS = 50;
const MORE_ROWS = 200;

const tag = (text, tone = "grey") => html("span.tag", { class: tone }, text);
const note = (...text) => html("p.note", text);
const key = (text, ...classes) => html("span.key", { class: classes }, text);
const link = (text, onclick) => html("button.link", { type: "button", onclick }, text);
const bullets = (lines) =>
  html(
    "ul.reasons",
    lines.map((line) => html("li", line)),
  );
const counted = (title, total) => [title, total !== undefined && html("span.number", number(total))];
const section = (title, ...content) => html("section", html("h3", title), content);
/** So that a long path wraps at a slash. */
const breakable = (text) => text.split(/(?<=\/)/).map((part, index) => [index > 0 && html("wbr"), part]);
const placeOf = ({ path, line }) => (line ? `${path}:${line}` : path);

/** One entry of a list. With `open` it is a button. */
function row({ name, tags, remark, place, quote, open }) {
  return html(
    open ? "button.row" : "div.row",
    open ? { type: "button", onclick: open } : {},
    html("span.top", html("span.name", name), tags),
    remark && html("span.remark", remark),
    place && html("span.place", breakable(placeOf(place))),
    quote && html("code.quote", quote),
  );
}

/** Draws a few rows at first and more on request, so that a list's length costs nothing. */
function list(items, draw, first = FIRST_ROWS) {
  const rows = html("ul");
  const more = html("button.link.more", { type: "button", onclick: () => extend(MORE_ROWS).focus() });
  function extend(by) {
    const added = items
      .slice(rows.children.length, rows.children.length + by)
      .map((item) => html("li", draw(item)));
    rows.append(...added);
    const left = items.length - rows.children.length;
    fill(more, left > MORE_ROWS ? `Show ${MORE_ROWS} more of ${number(left)}` : `Show ${left} more`).hidden =
      !left;
    return added[0]?.querySelector("button, summary") ?? byId("panel");
  }
  extend(first);
  return html("div", rows, more);
}

/** A titled list, or nothing if it is empty. */
function listing(title, items, draw, first) {
  return items.length > 0 && section(counted(title, items.length), list(items, draw, first));
}

/** Its content is made when it is first opened. */
function fold(name, tags, content, isOpen = false) {
  const body = html("div", isOpen && content());
  const ontoggle = () => body.hasChildNodes() || fill(body, content());
  const summary = html("summary.row", html("span.top", html("span.name", name), tags));
  return Object.assign(html("details", { ontoggle }, summary, body), { open: isOpen });
}

/** The line under the headline. Each figure is [number, noun] or [number, noun, remark]. */
function figures(...all) {
  const figure = ([value, noun, remark]) =>
    html("span", html("b", number(value)), " ", inflected(value, noun), remark);
  return html(
    "p.lead",
    all.filter(Boolean).map((each, index) => [index > 0 && " · ", figure(each)]),
  );
}
