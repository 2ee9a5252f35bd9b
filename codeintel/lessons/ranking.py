"""Choosing the lessons near a change, ranking them by closeness, and saying why each is shown."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Final, NamedTuple

from codeintel.lessons.placements import Placement, Placements
from codeintel.lessons.results import Joined, RelevantLesson
from graphstore.records import Symbol
from knowledge.globs import covers
from knowledge.library import Library
from knowledge.standing import Standing

# How near a place is: its ring, then its depth in that ring, then how widely the anchor is drawn.
TARGET, AROUND, AFFECTED, CALLED = range(4)
ITSELF, ENCLOSING, FILE, FOLDER = range(4)
_HOLDS: Final = {ENCLOSING: "encloses", FILE: "holds", FOLDER: "covers"}


class Nearness(NamedTuple):
    ring: int
    depth: int
    width: int
    subject: str  # the id or path through which the place is near

    @property
    def direct(self) -> bool:
        return self.ring <= AROUND and self.width < FOLDER


class Surroundings:
    """Every id, path and folder near a change, each by its nearest way."""

    def __init__(self, targets: Sequence[Symbol], gone: Sequence[str] = ()) -> None:
        self.near: dict[str, Nearness] = {}
        self.changing = [*(symbol.id for symbol in targets), *gone]
        self.gone = gone
        nodes = {symbol.node for symbol in targets}
        for symbol in targets:
            self._add(symbol.id, _plain_id(symbol), TARGET, int(symbol.parent in nodes))
        for name in gone:
            self._add(name, name, TARGET, 0)
        for name in self.changing:
            self._add_holders(name, AROUND, 0)
            folder = name.partition("::")[0]
            while folder:
                folder = folder.rpartition("/")[0]
                depth = 1000 - (folder.count("/") + bool(folder))  # the deepest folder is the nearest
                if (
                    self.near.setdefault(f"{folder or '.'}/", Nearness(AROUND, depth, FOLDER, name))[3]
                    != name
                ):
                    break

    def add_affected(self, symbols: Iterable[Symbol], depths: Mapping[int, int]) -> None:
        for symbol in sorted(symbols, key=lambda symbol: (depths[symbol.node], symbol.id)):
            self._add(symbol.id, _plain_id(symbol), AFFECTED, depths[symbol.node])
            self._add_holders(symbol.id, AFFECTED, depths[symbol.node])

    def add_callees(self, symbols: Iterable[Symbol]) -> None:
        for symbol in symbols:
            self._add(symbol.id, _plain_id(symbol), CALLED, 0)
            self._add_holders(symbol.id, CALLED, 0, with_file=False)

    def find(self, placements: Placements) -> Iterator[tuple[Nearness, Placement]]:
        for placement in placements.at(self.near):
            nearness = self.near[placement.target]
            if placement.kind != "glob":
                yield nearness, placement
            elif subject := next((name for name in self.changing if covers(placement.anchor, name)), None):
                yield nearness._replace(subject=subject), placement
        # What has vanished from a target, or has left it in this very change, is still the target's business.
        whole = {name for name in self.changing if "::" not in name}
        for placement in placements.in_files({name.partition("::")[0] for name in self.changing}):
            path, _, name = placement.target.partition("::")
            owner = path if path in whole else f"{path}::{name.rpartition('.')[0]}"
            if placement.status == "missing" and owner in self.near and self.near[owner].ring == TARGET:
                yield Nearness(TARGET, 1, ITSELF, owner), placement
        for placement in placements.written_as(self.gone):
            yield Nearness(TARGET, 0, ITSELF, placement.anchor), placement

    def _add(self, name: str, plain: str, ring: int, depth: int) -> None:
        nearness = Nearness(ring, depth, ITSELF, name)
        for key in {name, plain}:
            self.near[key] = min(nearness, self.near.get(key, nearness))

    def _add_holders(self, name: str, ring: int, depth: int, *, with_file: bool = True) -> None:
        path, _, qualname = name.partition("::")
        while qualname := qualname.rpartition(".")[0]:
            if (holder := f"{path}::{qualname}") not in self.near:
                self.near[holder] = Nearness(ring, depth, ENCLOSING, name)
        if with_file and path not in self.near:
            self.near[path] = Nearness(ring, depth, FILE, name)


def rank(
    placements: Placements, surroundings: Surroundings, stage: str | None, *, project_wide: bool = False
) -> Joined:
    """`project_wide` adds the principles and corrections that have no anchor."""
    library = placements.library
    nearest: dict[str, tuple[Nearness, Placement]] = {}
    for found in sorted(surroundings.find(placements), key=lambda found: (found[0], found[1].implicit)):
        nearest.setdefault(found[1].lesson, found)
    live = {name: standing for name, standing in library.standings(nearest).items() if standing.live}
    types = library.policy.types_at(stage)

    def is_shown(standing: Standing, direct: bool = False) -> bool:
        return standing.lesson.type in types and (direct or standing.state != "archived")

    shown = [name for name, standing in live.items() if is_shown(standing, nearest[name][0].direct)]
    shown.sort(key=lambda name: (nearest[name][0][:3], live[name].rank))
    rows = []
    for name, placement in zip(
        shown, placements.with_code([nearest[name][1] for name in shown]), strict=True
    ):
        nearness, status = nearest[name][0], placements.status(placement, live[name])
        why = _why(nearness, placement)
        rows.append(_row(library, live[name], why, placement.anchor, status, nearness.direct))

    further = dict(_extensions(library, shown))
    if project_wide:
        further = dict.fromkeys(library.unanchored_pinned(), "holds for the whole project") | further
    others = [found for name, found in library.standings(further.keys() - live.keys()).items() if found.live]
    others.sort(key=lambda standing: standing.rank)
    rows += [_row(library, found, further[found.lesson.id]) for found in others if is_shown(found)]
    return Joined(rows, len(live) + len(others) - len(rows), [str(problem) for problem in library.problems()])


def _extensions(library: Library, shown: list[str]) -> Iterator[tuple[str, str]]:
    """One step along `extends`, either way. A link to any version of a lesson is a link to its latest."""
    if not library.has_any("extends"):
        return
    latest = {name: name for name in shown}
    frontier = set(shown)
    while frontier:
        earlier = {e.object: latest[e.subject] for e in library.edges_from(frontier, "supersedes")}
        frontier = earlier.keys() - latest.keys()
        latest = earlier | latest
    bases = library.edges_from(shown, "extends")
    standings = library.standings(edge.object for edge in bases)
    for edge in bases:
        for head in library.heads(standings[edge.object]) if edge.object in standings else ():
            yield head.lesson.id, f"extended by {edge.subject}"
    for edge in library.edges_to(latest, "extends"):
        yield edge.subject, f"extends {latest[edge.object]}"


def _why(nearness: Nearness, placement: Placement) -> str:
    ring, depth, width, subject = nearness
    place = placement.anchor if placement.kind == "glob" else _short(placement.target)
    why = f"{'mentions' if placement.implicit else 'on'} {place}"
    if width != ITSELF:
        why += f", which {_HOLDS[width]} {_short(subject)}"
    if ring == TARGET:
        why += ", inside the target" if depth else ", the target"
    elif ring == AFFECTED:
        why += ", a direct dependent" if depth == 1 else f", affected at depth {depth}"
    elif ring == CALLED:
        why += ", called by the target"
    return why + (f" (it was {placement.anchor})" if placement.status == "moved" else "")


def _row(
    library: Library,
    standing: Standing,
    why: str,
    anchor: str | None = None,
    status: str | None = None,
    direct: bool = False,
) -> RelevantLesson:
    lesson = standing.lesson
    return RelevantLesson(
        id=lesson.id,
        type=lesson.type,
        title=lesson.title,
        state=standing.state,
        anchor=anchor,
        anchor_status=status,
        why=why,
        body=lesson.summary,
        direct=direct,
        pinned=lesson.pinned,
        path=library.where(lesson.space, lesson.path),
        line=lesson.line,
    )


def _plain_id(symbol: Symbol) -> str:
    """Without the suffix that tells overloads apart."""
    return f"{symbol.path}::{symbol.qualname}" if symbol.qualname else symbol.path


def _short(name: str) -> str:
    return name.partition("::")[2] or name
