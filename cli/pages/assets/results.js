"use strict";
// What a search finds on the impact page.

// These lists say no more of a symbol than its own view does, so one that was found is not repeated from them.
const OF_SYMBOLS = ["direct", "direct_in_tests", "exports", "endpoints", "first_tests"];

/** Those that have the query in their id, or in a place that is printed for them. */
function matchingSymbols(query, among) {
  const matches = matcher(query);
  const placesOf = (symbol) =>
    [symbol, siteOf(symbol), ...(directById.get(symbol.id)?.sites ?? [])].map(placeOf).join(" ");
  const textOf = /:\d/.test(query) ? placesOf : (symbol) => symbol.path;
  return among.filter((symbol) => matches(`${symbol.id} ${textOf(symbol)}`, symbol.id));
}

function resultsView(query) {
  const lower = query.toLowerCase();
  const rank = ({ name }) => {
    const text = name.toLowerCase();
    return `.${text}`.endsWith(`.${lower}`) || lower.endsWith(`.${text}`) ? 0 : text.includes(lower) ? 1 : 2;
  };
  const found = Object.values(Object.groupBy(matchingSymbols(query, symbols), rank)).flat();
  const known = new Set(found.map((symbol) => symbol.id));
  const matchingIn = (lists, where) =>
    Object.entries(lists).map(([name, { rows }]) => {
      const { title, draw } = LISTS[name];
      const unknown = OF_SYMBOLS.includes(name) ? rows.filter(({ id }) => !known.has(id)) : rows;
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
