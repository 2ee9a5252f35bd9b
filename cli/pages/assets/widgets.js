"use strict";
// The parts that the panel's views are made of.

const FIRST_ROWS = 50;
const MORE_ROWS = 200;

const tag = (text, tone = "grey") => html("span.tag", { class: tone }, text);
const note = (...text) => html("p.note", text);
const key = (text, ...classes) => html("span.key", { class: classes }, text);
const link = (text, onclick) => html("button.link", { type: "button", onclick }, text);
/** One click selects all of it. */
const command = (text) => html("code.quote.whole", text);
/** A report's wording has names between backticks. */
const withCode = (text) =>
  text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? html("code", part) : part));
const bullets = (lines) =>
  html(
    "ul.reasons",
    lines.map((line) => html("li", withCode(line))),
  );
const counted = (title, total) => [title, total !== undefined && [" ", html("span.number", number(total))]];
const section = (title, ...content) => html("section", html("h3", title), content);
/** So that a long path or name wraps between its parts. */
const breakable = (text) =>
  text.split(/(?<=\/|\w[._](?=\w{4}))/).map((part, index) => [index > 0 && html("wbr"), part]);
/** The title of a view. */
const heading = (title) => html("h2", breakable(title));
/** One click selects all of it. */
const placeLine = (place) => html("p.place.whole", breakable(placeOf(place)));
const topLine = (name, tags) =>
  html("span.top", html("span.name", typeof name === "string" ? breakable(name) : name), tags);

/** One entry of a list. With `open` it is a button. */
function row({ name, tags, remark, place, quote, open }) {
  return html(
    open ? "button.row" : "div.row",
    open ? { type: "button", onclick: open } : {},
    topLine(name, tags),
    remark && html("span.remark", withCode(remark)),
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
    fill(more, left > MORE_ROWS ? `Show ${MORE_ROWS} more of ${number(left)}` : `Show ${left} more`);
    more.hidden = !left;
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
  const summary = html("summary.row", topLine(name, tags));
  return Object.assign(html("details", { ontoggle }, summary, body), { open: isOpen });
}

/** The line under the headline. Each figure is [number, noun], and then perhaps a remark and a tone. */
function figures(...all) {
  const figure = ([value, noun, remark, tone]) =>
    html(
      "span",
      { class: tone },
      html("b", number(value)),
      " ",
      inflected(value, noun),
      remark && ` ${remark}`,
    );
  return html("p.lead", all.filter(Boolean).map(figure));
}
