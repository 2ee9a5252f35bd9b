"use strict";
// Following steps as far as they lead.

/** All that `next` leads to, nearest first, each with the one before it. The start is there only if it is met again. */
function reach(start, next) {
  const before = new Map();
  const visit = (from) => {
    for (const each of next(from)) if (!before.has(each)) before.set(each, from);
  };
  visit(start);
  for (const each of before.keys()) visit(each); // a map's iterator sees what is added meanwhile
  return before;
}

/** What lies between the start and the end of a way that `reach` found, from the start. */
function between(start, end, before) {
  const way = [];
  for (let step = before.get(end); step !== start; step = before.get(step)) way.unshift(step);
  return way;
}
