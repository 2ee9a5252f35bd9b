"use strict";
// The report as objects: each symbol with its way to the target, its users and its lines of code.

const TRAITS = { isTest: 1, inTests: 2, isLikely: 4, isDirect: 8 }; // as in impact_symbols.py

const quotes = new Map(data.quotes);
const quoteAt = ({ path, line }) => quotes.get(path)?.[line];

/** The targets, then their dependents, nearest first, then the tests that are blocks. */
const symbols = data.symbols.map((columns, index) => {
  const [file, name, line, traits, depth = 0, via, siteLine, relation, through] = columns;
  const path = data.paths[file];
  const id = isResource(name) ? name : name ? `${path}::${name}` : path;
  const symbol = {
    index,
    id,
    path,
    name: name || fileName(path),
    line,
    depth,
    via,
    siteLine,
    relation,
    through,
  };
  for (const trait in TRAITS) symbol[trait] = (traits & TRAITS[trait]) > 0;
  return symbol;
});
for (const symbol of symbols) symbol.via = symbols[symbol.via];

const targets = symbols.slice(0, data.targets);
const isAffected = ({ index }) => index >= data.targets && index < data.targets + data.affected;
const affected = symbols.filter(isAffected);
const tests = symbols.filter((symbol) => symbol.isTest).sort((a, b) => a.depth - b.depth);
const symbolsByPath = Map.groupBy(symbols, (symbol) => symbol.path);
/** A row of another repository has none, whatever its id. */
const symbolAt = ({ id, path, repository }) =>
  repository ? undefined : symbolsByPath.get(path)?.find((symbol) => symbol.id === id);

const rowsOf = (name) => data.lists[name]?.rows ?? [];
const totalOf = (name) => data.lists[name]?.total ?? 0;
const directById = new Map(
  ["direct", "direct_in_tests", "exports"].flatMap(rowsOf).map((user) => [user.id, user]),
);

const isWhatIf = data.approaches.length > 0;
/** What a diff breaks, or what any approach of a what-if would. */
const brokenById = Map.groupBy(
  [
    ...rowsOf("broken"),
    ...data.approaches.flatMap(({ about, lists }) =>
      lists.would_break.rows.map((site) => ({ ...site, action: about.action })),
    ),
  ].filter((site) => !site.repository),
  (site) => site.id,
);

const siteOf = (symbol) => ({ path: symbol.path, line: symbol.siteLine });
const verbOf = (site) => site.role ?? { write: "writes", read: "reads" }[site.access] ?? site.kind;

/** From a symbol to its target. */
function chainOf(symbol) {
  const chain = [];
  for (let step = symbol; step; step = step.via) chain.push(step);
  return chain;
}

const linkers = new Map(
  data.linking.map(([route, own]) => [symbols[route], own.map((index) => symbols[index])]),
);

/** All that depends on a symbol by any chain, nearest first, each with the next symbol on its way there. */
function dependentsOf(start) {
  const bases = new Set(); // those that were passed; each stands for its callers
  const usersAt = (index) =>
    data.users[index].flatMap(
      (user) => symbols[user] ?? (!bases.has(user) && bases.add(user) ? usersAt(user) : []),
    );
  const linking = (route) => linkers.get(route) ?? [];
  // A link to a route breaks only if the route itself changes, so nothing spreads from the others.
  const found = reach(start, (each) => usersAt(each.index).concat(each.depth ? [] : linking(each)));
  for (const route of [...found.keys()]) {
    for (const linker of linking(route)) if (!found.has(linker)) found.set(linker, route);
  }
  found.delete(start);
  return found;
}
