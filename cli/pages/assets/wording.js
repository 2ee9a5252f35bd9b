"use strict";
// Numbers, ids and paths as words.

const number = (value) => value.toLocaleString("en");
const inflected = (value, noun) => (value === 1 ? noun : noun.replace(/y$/, "ie") + "s");
const count = (value, noun) => `${number(value)} ${inflected(value, noun)}`;
const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
/** Those of the parts that are there. */
const joined = (parts, separator) => parts.filter(Boolean).join(separator);

const isResource = (id) => /^(route|table|column|env|setting|message|package):/.test(id);
const fileName = (path) => path.slice(path.lastIndexOf("/") + 1);
const parentOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);
const placeOf = ({ path, line }) => (line ? `${path}:${line}` : path);
const shortId = (id) => (isResource(id) ? id : id.split("::").at(-1));
/** The name of a file stands for its top-level code. */
const nameOf = ({ id, path }) =>
  isResource(id) ? id : id.slice(path.length + "::".length) || fileName(path);

/** The deepest that holds all of these, with its slash. */
function sharedFolder(paths) {
  let folder = parentOf(paths[0]);
  while (!paths.every((path) => path.startsWith(folder))) folder = parentOf(folder.slice(0, -1));
  return folder;
}

/** A command on an id, which stays one argument in a POSIX shell whatever it holds. */
function commandOn(verb, id) {
  const word = /^[\w./:-]+$/.test(id) ? id : `'${id.replaceAll("'", "'\\''")}'`;
  return `codeintel ${verb} ${id.startsWith("-") ? "-- " : ""}${word}`;
}
