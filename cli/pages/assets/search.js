"use strict";
// What a query matches: the words that the page prints, and names as code spells them.

/** `pkg/store.py::Store.get` as `.pkg.store.store.get`. */
const dotted = (id) => `.${id.toLowerCase().replace(/\.\w+(?=::|$)/, "")}`.replace(/\/|::/g, ".");

/** Parts may be left out, since a package often exports what one of its modules defines. */
function hasInOrder(name, parts) {
  let at = 0;
  return parts.every((part, index) => {
    at = name.indexOf(index < parts.length - 1 ? `.${part}.` : `.${part}`, at) + 1;
    return at > 0;
  });
}

function wordMatcher(word) {
  if (/:\d+$/.test(word)) return (text) => `${text} `.includes(`${word} `); // line 21 is not line 219
  const parts = word.split(/\.|::/);
  const isDotted = parts.length > 1 && parts.every(Boolean);
  return (text, id) => text.includes(word) || (isDotted && id && hasInOrder(dotted(id), parts));
}

/** Whether a text, or the id that it is about, has every word of the query, in any order and any case. */
function matcher(query) {
  const words = query.toLowerCase().replaceAll("`", "").split(/\s+/).map(wordMatcher);
  return (text, id) => {
    const lower = text.toLowerCase();
    return words.every((matches) => matches(lower, id));
  };
}

const printedTexts = new WeakMap();

/** The items whose rows have the query, so that whatever a page prints can be found. */
function matching(query, items, draw) {
  const matches = matcher(query);
  return items.filter((item) => {
    if (!printedTexts.has(item)) {
      const parts = draw(item).querySelectorAll(".name, .tag, .remark, .place, .quote, .body");
      printedTexts.set(item, joined([item.id, ...[...parts].map((part) => part.textContent)], " "));
    }
    return matches(printedTexts.get(item), item.id);
  });
}

/** The sections that have something, or else a word that none has. */
const results = (query, sections) =>
  sections.some(Boolean) ? sections : section("No match", note(`Nothing on this page matches “${query}”.`));
