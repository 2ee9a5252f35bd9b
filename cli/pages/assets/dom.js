"use strict";
// Making elements. Every string goes in as text, never as markup; the page's policy forbids the other way.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

// Control characters other than tab and newline, and the marks that reorder text.
const INVISIBLE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;
const visible = (text) =>
  text.replace(INVISIBLE, (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"));

/** `html("button.row", {onclick, title}, ...children)`. The attributes may be left out. */
const html = (spec, ...rest) => build("http://www.w3.org/1999/xhtml", spec, rest);
const svg = (spec, ...rest) => build("http://www.w3.org/2000/svg", spec, rest);

function build(namespace, spec, children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElementNS(namespace, tag);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "class") classes.push(...[value].flat().filter(Boolean));
    else element.setAttribute(name, visible(String(value)));
  }
  element.classList.add(...classes);
  return fill(element, children);
}

/** Children may be nested in arrays. Falsy ones are left out, so that `condition && child` works. */
function fill(element, ...children) {
  const nodes = children.flat(Infinity).filter(Boolean);
  element.replaceChildren(...nodes.map((child) => (child instanceof Node ? child : visible(String(child)))));
  return element;
}
