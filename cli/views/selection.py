"""`tests`: those to run, by the kind of evidence for each."""

from typing import Final

from codeintel.features.tests.report import Command, Evidence, SelectedTest, Selection
from codeintel.model import ids
from codeintel.model.wording import count
from codeintel_cli.console.terminal import Styled
from codeintel_cli.views.document import Document, Layout, Row, Section, Verdict
from codeintel_cli.views.rows import not_shown, place

SCREENFUL: Final = 8  # rows for each kind of evidence
MAX_COMMAND_LENGTH: Final = 200
_HEADINGS: Final = {
    Evidence.CHANGED: "Part of the change",
    Evidence.OBSERVED: "Seen to run it",
    Evidence.CHAIN: "With a call chain",
    Evidence.POSSIBLE: "Might reach it",
    Evidence.UNTRACED: "Could be touched by what can't be traced",
    Evidence.RULE: "By the settings",
}


def tests(selection: Selection, layout: Layout, direct: bool = False) -> Document:
    yield _verdict(selection, direct)
    hidden = selection.omitted
    for evidence, title in _HEADINGS.items():
        if found := [test for test in selection.tests if test.evidence == evidence]:
            is_crowded = layout.is_screenful and len(found) > SCREENFUL
            shown = _by_file(found)[:SCREENFUL] if is_crowded else [[test] for test in found]
            hidden += len(found) - sum(map(len, shown))
            yield Section(title, count(len(found), "test"), [*map(_row, shown)])
    if commands := [command for command in selection.commands if command.tests]:
        yield Section("To run them", notes=[*_commands(commands)])
    if selection.notes:
        yield ""
        yield from (Styled(note, "yellow") for note in selection.notes)
    yield from not_shown({"test": hidden}, "Use --limit N, or --format json.")


def _verdict(selection: Selection, direct: bool) -> Verdict:
    total = count(selection.total_tests, "test")
    if chosen := len(selection.tests) + selection.omitted:
        files = f"{selection.selected_files:,} of {count(selection.total_files, 'file')}"
        return Verdict(f"Run {chosen:,} of {total}", f", in {files}")
    if direct:
        return Verdict("No test has a call chain to this", "; without --direct some may be found")
    return Verdict("No test is known to reach this", f", out of {total}")


def _by_file(tests: list[SelectedTest]) -> list[list[SelectedTest]]:
    groups: dict[str, list[SelectedTest]] = {}
    for test in tests:
        groups.setdefault(test.path, []).append(test)
    return list(groups.values())


def _row(tests: list[SelectedTest]) -> Row:
    first = tests[0]
    name = ids.key_of(first.id) or "(whole file)"
    others = f" and {len(tests) - 1:,} more" if len(tests) > 1 else ""
    return Row(place(first), name + others, first.reason)


def shell_line(command: Command) -> str:
    """For a shell in the root, which it leaves there."""
    from shlex import join

    text = f"{command.command} {join(command.arguments)}".rstrip()
    return f"({text})" if command.folder else text


def _commands(commands: list[Command]) -> list[Styled]:
    """One that is too long to show is replaced by a line that asks for it."""
    lines = []
    for command in commands:
        text = shell_line(command)
        if len(" ".join(command.arguments)) > MAX_COMMAND_LENGTH:
            ask = "codeintel tests ..." + (f" --runner {command.runner}" if len(commands) > 1 else "")
            is_alone = sum(each.runner == command.runner for each in commands) == 1
            if is_alone and command.is_usual and not command.folder:
                text = f"{command.command} $({ask} --format args)"
            else:
                return [Styled("codeintel tests ... --format shell | sh", "cyan")]
        lines.append(Styled(text, "cyan"))
    return lines
