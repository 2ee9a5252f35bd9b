"""Gathering the found lessons near a change, and keeping the few that are worth a reader's time."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from threading import Thread
from typing import Final, NamedTuple

from codeintel.indexing.workspace import Workspace
from codeintel.lessons.found.cache import is_cold, mending
from codeintel.lessons.found.fixes import PastFixes
from codeintel.lessons.found.focus import Focus
from codeintel.lessons.found.history import open_history
from codeintel.lessons.found.notes import open_notes
from codeintel.lessons.found.owners import owners_near
from codeintel.lessons.found.remarks import Remarks
from codeintel.lessons.results import FoundLesson, commit_origin, is_undone
from codeintel.lessons.store import Store
from codeintel.model import ids

MOST: Final = 5  # besides the fixes that a diff undoes
_MOST_OF_A_KIND: Final = 3
# A lesson's worth is about 1 if it is plainly about the change. A diff that changes many symbols may only be
# passing by, so it asks for more. Each pair is the most symbols, and the least worth that is shown for them.
_BARS: Final = ((2, 0.55), (8, 0.8), (25, 1.0))
_BAR_FOR_A_SWEEP: Final = 1.4


class Gathered(NamedTuple):
    lessons: list[FoundLesson]  # the weightiest first
    lack: str | None = None  # what history could not tell


def gather(
    workspace: Workspace,
    focus: Focus,
    stage: str | None = None,
    as_of: date | None = None,
    dependents: Sequence[str] = (),
    per_file: bool = False,
) -> Gathered:
    """`dependents` are the files that use the code directly. With `per_file`, each file gets its own few."""
    store = Store(workspace)
    if not (store.policy.found and focus.paths):
        return Gathered([])
    types, horizon = store.policy.types_at(stage), (as_of or date.max).isoformat()
    changed = sum(bool(each.qualname) and not each.in_test_file for each in focus.symbols.values())
    bar = next((least for most, least in _BARS if changed <= most), _BAR_FOR_A_SWEEP) if focus.edits else 0

    def chosen(found: Iterable[FoundLesson]) -> list[FoundLesson]:
        best: dict[str, FoundLesson] = {}
        for each in sorted(found, key=lambda each: (each._worth, each.date or ""), reverse=True):
            if (each.type in types or is_undone(each)) and (each.date or "") <= horizon:
                best.setdefault(each.id, each)
        dismissed, written = settled(store, best.values(), as_of)
        # That a fix's lines are being lost is news, though its words have been written down.
        wanted = (e for e in best.values() if e.id not in dismissed and (e.effect or e.id not in written))
        return list(_few(wanted, per_file))

    def work() -> Gathered:
        with _reading_history_meanwhile(workspace), open_notes(workspace, focus) as notes:
            remarks = list(Remarks(focus, notes).near())
        with open_history(workspace) as history:
            fixes = PastFixes(focus, history)
            worthy = [each for each in (*fixes.near(), *remarks) if each._worth >= bar]
            lessons = chosen([*worthy, *owners_near(focus, dependents)])
            fixes.add_tests(lessons)
            return Gathered(lessons, history.lack)

    return mending(workspace, work)


@contextmanager
def _reading_history_meanwhile(workspace: Workspace) -> Iterator[None]:
    """The first time, git can work on other cores while we read the comments."""

    def read() -> None:
        with suppress(Exception), open_history(workspace):  # a fault shows when it is opened again
            pass

    reader = Thread(target=read, daemon=True)
    if is_cold(workspace):
        reader.start()
    yield
    if reader.is_alive():
        reader.join()


def origin_of(lesson: FoundLesson) -> str:
    """What the `produced_by` of a written lesson says if it was made from this one."""
    return commit_origin(lesson.source) if lesson.date else lesson.id


def settled(store: Store, found: Iterable[FoundLesson], as_of: date | None) -> tuple[set[str], set[str]]:
    """The ids of those that were dismissed, and of those that were written down."""
    origins = {origin_of(each): each.id for each in found}
    if store.is_empty or not origins:
        return set(), set()
    with store.reading(as_of) as library:
        latest = {event.lesson: event.action for event in library.events(origins.values())}
        written = {origins[edge.object] for edge in library.edges_to(origins, "produced_by")}
    return {name for name, action in latest.items() if action == "forget"}, written


def _few(ranked: Iterable[FoundLesson], per_file: bool) -> Iterator[FoundLesson]:
    taken: dict[str, Counter[str]] = defaultdict(Counter)
    for lesson in ranked:
        kinds, kind = taken[ids.path_of(lesson.subject or "") * per_file], lesson.id.partition("-")[0]
        if is_undone(lesson):
            yield lesson
        elif kinds.total() < MOST and kinds[kind] < _MOST_OF_A_KIND:
            kinds[kind] += 1
            yield lesson
