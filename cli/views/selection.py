"""`tests`: those to run, the likeliest to fail first."""

from typing import Final

from codeintel.features.tests.report import Command, Selection
from codeintel.model.trimming import shortened
from codeintel.model.wording import count
from codeintel_cli.console.terminal import Styled
from codeintel_cli.views.document import Document, Layout, Section, Verdict
from codeintel_cli.views.rows import MAX_COMMAND_LENGTH, not_shown, row, row_of_test

SCREENFUL: Final = 10
FEW: Final = 5
NEARLY_ALL: Final = 0.9
SIDE_ROWS: Final = 5  # of the untested changes, and of the tests in each other repository


def tests(selection: Selection, layout: Layout, direct: bool = False, subject: str = "...") -> Document:
    """`subject` is what was asked, as the words of a command line."""
    yield _verdict(selection, direct)
    shown = selection.tests[: SCREENFUL if layout.is_brief else None]
    if shown:
        yield Section("Likeliest to fail first", entries=[row_of_test(each, each.reason) for each in shown])
    untested = selection.untested[: SIDE_ROWS if layout.is_brief else None]
    if untested:
        yield Section("Changed, and no test is known to reach it", entries=[*map(row, untested)])
    if commands := [command for command in selection.commands if command.tests]:
        yield Section("To run them", notes=[*_commands(commands, subject)])
    for other in (each for each in selection.repositories if each.tests):
        from codeintel_cli.views.elsewhere import command_in, row_in

        rows = [
            row_in(other, each, each.reason) for each in other.tests[: SIDE_ROWS if layout.is_brief else None]
        ]
        total = count(len(other.tests) + other.omitted.get("tests", 0), "test")
        yield Section(
            f"In {other.name}", total, rows, notes=[command_in(other, subject)] * bool(other.commands)
        )
    if selection.notes:
        yield ""
        yield from (Styled(note, "yellow") for note in selection.notes)
    hidden = {
        "test": len(selection.tests) + selection.omitted - len(shown),
        "untested change": len(selection.untested) - len(untested),
    }
    yield from not_shown(hidden, "Use --limit N, or --format json.")


def tests_in_short(
    selection: Selection, layout: Layout, direct: bool = False, subject: str = "..."
) -> Document:
    """For a reader who pays for each line. Where nearly all could fail, a list of them decides nothing."""
    chosen = len(selection.tests) + selection.omitted
    is_all = chosen > FEW and chosen >= NEARLY_ALL * selection.total_tests and not selection.past_top
    first = shortened(selection, {"tests": 1 if is_all else FEW})
    verdict, *rest = tests(first, layout, direct, subject)
    if is_all:
        share = "each" if chosen == selection.total_tests else f"{chosen:,}"
        verdict = Verdict(f"Run all {count(selection.total_tests, 'test')}", f": {share} could fail")
    yield from (verdict, *rest)


def _verdict(selection: Selection, direct: bool) -> Verdict:
    total = count(selection.total_tests, "test")
    if chosen := len(selection.tests) + selection.omitted:
        files = f"{selection.selected_files:,} of {count(selection.total_files, 'file')}"
        if selection.past_top:
            return Verdict(
                f"Quick check: run {chosen:,}", f" of the {chosen + selection.past_top:,} selected tests"
            )
        return Verdict(f"Run {chosen:,} of {total}", f", in {files}")
    if any(each.tests for each in selection.repositories):
        return Verdict("Only tests in other repositories are known to reach this")
    if selection.unchanged:
        return Verdict("Nothing to test", f": {selection.unchanged}")
    if direct:
        return Verdict("No test has a call chain to this", "; without --direct some may be found")
    return Verdict("No test is known to reach this", f", out of {total}")


def _commands(commands: list[Command], subject: str) -> list[Styled]:
    """One that is too long to show is replaced by a line that asks for it."""
    lines = []
    for command in commands:
        text = command.shell_line()
        if len(" ".join(command.arguments)) > MAX_COMMAND_LENGTH:
            ask = f"codeintel tests {subject}" + (f" --runner {command.runner}" if len(commands) > 1 else "")
            is_alone = sum(each.runner == command.runner for each in commands) == 1
            if is_alone and command.is_usual and not command.folder:
                text = f"{command.command} $({ask} --format args)"
            else:
                return [Styled(f"codeintel tests {subject} --format shell | sh", "cyan")]
        lines.append(Styled(text, "cyan"))
    return lines
