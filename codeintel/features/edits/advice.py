"""The lessons of what an edit is about to change, and then what it broke. A lesson is told once a session."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Final, NamedTuple

from codeintel.changes.results import Lines
from codeintel.features.edits.edit import Edit
from codeintel.features.edits.results import Advice
from codeintel.features.edits.sessions import open_session
from codeintel.indexing import git
from codeintel.indexing.sources import read_source
from codeintel.indexing.workspace import Workspace
from codeintel.languages import is_configuration
from codeintel.lessons.found.cache import mending
from codeintel.lessons.results import RelevantLesson, is_undone

if TYPE_CHECKING:
    from codeintel.changes.analysed_diff import AnalysedDiff

MAX_LESSONS: Final = 8  # in one answer, which an agent reads at every edit


class Call(NamedTuple):
    """One use of an agent's tool. The ids are empty if the agent gives none."""

    edits: Sequence[Edit]  # their paths are from the root
    session: str = ""
    id: str = ""
    is_heard: bool = True  # False if the agent will not read the answer, which then uses nothing up


def before_edit(workspace: Workspace, call: Call, *, with_lessons: bool = True) -> Advice:
    """It also keeps the files as they are, for `after_edit`."""
    contents = _contents(workspace, call)
    with _reading(workspace, contents):
        _exchange(workspace, call, contents)
        if not with_lessons:
            return Advice()
        from codeintel.lessons.nearby import lessons_for_paths

        lines: dict[str, Lines | None] = {
            edit.path: edit.lines_in(content) if (content := contents.get(edit.path)) else None
            for edit in call.edits
        }
        return _untold(workspace, call, lessons_for_paths(workspace, lines))


def after_edit(workspace: Workspace, call: Call, *, with_lessons: bool = False) -> Advice:
    """What the edit broke. `with_lessons` is for an agent that was told nothing before the edit.

    Any other agent gets only the written lessons that `before_edit` could not know of.
    """
    after = _contents(workspace, call)
    with _reading(workspace, after):
        return _after_edit(workspace, call, after, with_lessons)


def _after_edit(
    workspace: Workspace, call: Call, after: dict[str, bytes | None], with_lessons: bool
) -> Advice:
    from codeintel.changes.analysed_diff import analyse_diff
    from codeintel.changes.diffs import Diff, changes_between
    from codeintel.lessons.found.focus import Focus
    from codeintel.lessons.found.gathering import gather
    from codeintel.lessons.nearby import written_lessons

    kept = _exchange(workspace, call, after if call.is_heard else {})
    before = {e.path: kept[e.path] if e.path in kept else _earlier(workspace, e, after) for e in call.edits}
    files = changes_between({path: (before[path], content) for path, content in after.items()})
    others = [edit.path for edit in call.edits if edit.path not in after]
    if not files and not with_lessons:
        return Advice()
    with analyse_diff(workspace, diff=Diff(None, "last edit", files)) as change:
        focus = Focus.of_diff(workspace.root, change.present, change.diff, change.changes)
        found = gather(workspace, focus).lessons
        lessons: list[RelevantLesson] = []
        if with_lessons or (call.session and kept.keys() & after.keys()):
            changed = [*change.gone, *others, *change.diff.paths] if with_lessons else []
            lessons += written_lessons(workspace, change.graph, change.target.symbols, changed)
        lessons += [each for each in found if with_lessons and not is_undone(each)]
        unreadable = dict(_made_unreadable(change))
    advice = _untold(workspace, call, lessons)
    advice.unreadable = unreadable
    advice.broken, advice.at_risk, advice.undone = change.broken, change.at_risk, [*filter(is_undone, found)]
    return advice


def forget_told(workspace: Workspace, name: str) -> None:
    """For a session whose agent is about to lose most of what it was told."""
    with open_session(workspace, name) as session:
        session.forget_shown()


def _contents(workspace: Workspace, call: Call) -> dict[str, bytes | None]:
    """Of the kinds of file that the index reads. None for one that is absent."""
    contents: dict[str, bytes | None] = {}
    for edit in call.edits:
        source = read_source(str(workspace.root), edit.path, workspace.settings.index.max_file_bytes)
        if source and not source.problem:
            contents[edit.path] = source.content
        elif not (workspace.root / edit.path).exists():
            contents[edit.path] = None
    return contents


def _reading(workspace: Workspace, contents: dict[str, bytes | None]) -> AbstractContextManager[object]:
    """The index is brought up to date once, and only for a file that it could hold."""
    return workspace.reading() if any(contents.values()) else nullcontext()


def _may_be_kept(workspace: Workspace, path: str) -> bool:
    """Secrets live in configuration, and in the files that are ignored or excluded."""
    with workspace.graph() as graph:
        return not is_configuration(path) and graph.file(path) is not None


def _exchange(workspace: Workspace, call: Call, contents: dict[str, bytes | None]) -> dict[str, bytes | None]:
    """Give the files that were kept for this call, and keep `contents` in their place.

    A second run of the hook for the same call then sees no edit, so a hook that is set up twice speaks once.
    """
    safe = {
        path: content for path, content in contents.items() if not content or _may_be_kept(workspace, path)
    }

    def work() -> dict[str, bytes | None]:
        with open_session(workspace, call.session) as session:
            kept = session.kept(call.id)
            for path, content in safe.items():
                session.keep(call.id, path, content)
            session.discard(contents.keys() - safe.keys())
            return kept

    return mending(workspace, work)


def _earlier(workspace: Workspace, edit: Edit, contents: dict[str, bytes | None]) -> bytes | None:
    """For an edit that was not announced: the file with the edit taken back, or else as it was committed."""
    if (content := contents.get(edit.path)) and (undone := edit.undone(content)) is not None:
        return undone
    if edit.path not in contents or git.work_tree(workspace.root) is None:
        return content
    return git.run(workspace.root, "cat-file", "blob", f"HEAD:./{edit.path}", ok=(0, 128)) or None


def _made_unreadable(change: "AnalysedDiff") -> Iterator[tuple[str, str]]:
    """Syntax that we could not read before the edit either is more likely our fault than the agent's."""
    from codeintel.indexing.outline import Outline

    before = {file.path: file.before for file in change.diff.files}
    for file in change.unanalysed:
        if file.has_syntax_error and not (
            (content := before[file.path]) and Outline(file.old_path, content, None).facts.problem
        ):
            yield file.path, file.unanalysed or ""


def _untold(workspace: Workspace, call: Call, lessons: list[RelevantLesson]) -> Advice:
    if not lessons:
        return Advice()
    with open_session(workspace, call.session) as session:
        shown = session.shown()
        untold = [each for each in lessons if each.id not in shown]
        session.add_shown(each.id for each in untold[:MAX_LESSONS] if call.is_heard)
    return Advice(untold[:MAX_LESSONS], len(untold[MAX_LESSONS:]))
