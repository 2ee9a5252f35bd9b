"use strict";
// Lessons: which symbols they are on, and their cards.

const lessons = ["undone", "lessons"].flatMap(rowsOf);
const lessonsByPlace = new Map();
for (const [id, places] of data.lesson_places) {
  const lesson = lessons.find((each) => each.id === id);
  for (const place of lesson ? places : [])
    lessonsByPlace.set(place, [...(lessonsByPlace.get(place) ?? []), lesson]);
}

/** A symbol's id, then those of its overloads, what encloses it, and its file. */
function* holdersOf({ id, path }) {
  yield id;
  if (isResource(id)) return;
  let holder = id.replace(/#\d+$/, "");
  for (; holder.length > path.length; holder = holder.slice(0, Math.max(holder.lastIndexOf("."), 0)))
    yield holder;
  yield path;
}

function* foldersOf(path) {
  for (let folder = parentOf(path); folder; folder = parentOf(folder.slice(0, -1))) yield folder;
  yield "./";
}

function lessonsOn(symbol) {
  const places = [...holdersOf(symbol), ...foldersOf(symbol.path)];
  return [...new Set(places.flatMap((place) => lessonsByPlace.get(place) ?? []))];
}

const isUnsearched = (symbol) => isAffected(symbol) && symbol.index >= data.targets + data.searched;

const pathsWithLessons = new Set(
  [...lessonsByPlace.keys()].map((place) => place.replace(/::(?!.*::).*/s, "")),
);

/** Lessons on a whole folder don't count here: they would mark everything. */
const bearsLesson = (symbol) =>
  (pathsWithLessons.has(symbol.path) || lessonsByPlace.has(symbol.path) || isResource(symbol.id)) &&
  [...holdersOf(symbol)].some((place) => lessonsByPlace.has(place));

/** A found lesson's words are somebody else's, so they are in quotes and beside their source. */
function lessonCard(lesson, isOpen = true) {
  const { origin, effect } = lesson;
  const words = (text) => (origin ? `“${text}”` : text);
  const tags = [
    lesson.caveats.map((caveat) => tag(caveat)),
    effect && tag(effect === "undoes" ? "undone" : "rewritten", "red"),
    tag(joined([origin && "found", lesson.type], " "), "amber"),
  ];
  const subject = !lesson.repository && lesson.subject && symbols.find(({ id }) => id === lesson.subject);
  const card = html(
    "details.lesson",
    { class: [effect === "undoes" ? "red" : origin ? "grey" : "amber", origin && "found"] },
    html("summary.row", topLine(words(lesson.title), tags)),
    lesson.body && html("p.body", words(lesson.body)),
    html("p.remark", joined([lesson.id, lesson.why], " · ")),
    origin && html("p.remark", withCode(origin), " Its words are quoted, and bind nothing."),
    !(origin && lesson.source === placeOf(lesson)) && placeLine(located(lesson)),
    subject &&
      subject !== shell.place?.view.subject &&
      link(`Open ${subject.name}`, () => openSymbol(subject)),
  );
  return Object.assign(card, { open: isOpen });
}
