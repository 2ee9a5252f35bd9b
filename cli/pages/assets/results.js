"use strict";
// What a search finds on the impact page.

// These lists say no more of a symbol than its own view does, so one that was found is not repeated from them.
const OF_SYMBOLS = ["direct", "direct_in_tests", "exports", "endpoints", "first_tests"];

let lastSearch = {}; // the diagram and the panel ask the same

/** Those that have the query in their id, or in a place that is printed for them. */
function matchingSymbols(query) {
  if (query === lastSearch.query) return lastSearch.found;
  const matches = matcher(query);
  const sitesOf = (symbol) => [symbol, siteOf(symbol), ...(directById.get(symbol.id)?.sites ?? [])];
  const withPlaces = (symbol) => [symbol.id, ...sitesOf(symbol).map(placeOf)].join(" ");
  const withPath = ({ id, path }) => (id.startsWith(path) ? id : `${id} ${path}`);
  const textOf = /:\d/.test(query) ? withPlaces : withPath;
  lastSearch = { query, found: symbols.filter((symbol) => matches(textOf(symbol), symbol.id)) };
  return lastSearch.found;
}

function resultsView(query) {
  const lower = query.toLowerCase();
  const isTail = (name, tail) => name.endsWith(tail) && name.at(-tail.length - 1) === ".";
  const rank = ({ name }) => {
    const text = name.toLowerCase();
    if (text === lower || isTail(text, lower) || isTail(lower, text)) return 0;
    return text.includes(lower) ? 1 : 2;
  };
  const found = Object.values(Object.groupBy(matchingSymbols(query), rank)).flat();
  const known = new Set(found);
  const matchingIn = (lists, where) =>
    Object.entries(lists).map(([name, { rows }]) => {
      const { title, draw } = LISTS[name];
      const unknown = OF_SYMBOLS.includes(name) ? rows.filter((item) => !known.has(symbolAt(item))) : rows;
      return listing(joined([title, where], ", "), matching(query, unknown, draw), draw, 5);
    });
  const others = [
    ...matchingIn({ lessons: null, ...data.lists }), // the lessons first
    ...data.approaches.flatMap(({ about, lists }) => matchingIn(lists, APPROACHES[about.action])),
    ...data.repositories.flatMap(({ about, lists }) => matchingIn(lists, `in ${about.name}`)),
  ];
  return results(query, [
    listing("Symbols", found, symbolRow, others.some(Boolean) ? 5 : undefined),
    ...others,
  ]);
}
