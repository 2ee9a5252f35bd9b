from collections.abc import Iterator
from typing import Final

from codeintel.features.tests.report import Command, Evidence, SelectedTest, Selection
from codeintel.model.wording import count
from codeintel_cli.renderers.rows import Row, heading, left_out, table
from codeintel_cli.terminal import Line, Styled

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


def render(selection: Selection, screenful: bool = True, direct: bool = False) -> Iterator[Line]:
    yield verdict(selection, direct)
    hidden = selection.omitted
    for evidence, title in _HEADINGS.items():
        if tests := [test for test in selection.tests if test.evidence == evidence]:
            groups = _by_file(tests) if screenful and len(tests) > SCREENFUL else [[test] for test in tests]
            shown = groups[:SCREENFUL] if screenful else groups
            hidden += len(tests) - sum(map(len, shown))
            yield from heading(title, count(len(tests), "test"))
            yield from table(map(_row, shown))
    if commands := [command for command in selection.commands if command.tests]:
        yield from heading("To run them")
        yield from (command_line(command, len(commands) > 1) for command in commands)
    if selection.notes:
        yield ""
        yield from (Styled(note, "yellow") for note in selection.notes)
    yield from left_out({"test": hidden}, "Use --limit N, or --format json.")


def verdict(selection: Selection, direct: bool) -> Line:
    total = count(selection.total_tests, "test")
    if chosen := len(selection.tests) + selection.omitted:
        files = f"{selection.selected_files:,} of {count(selection.total_files, 'file')}"
        return Styled(f"Run {chosen:,} of {total}", "bold"), f", in {files}"
    if direct:
        return Styled("No test has a call chain to this", "bold"), "; without --direct some may be found"
    return Styled("No test is known to reach this", "bold"), f", out of {total}"


def _by_file(tests: list[SelectedTest]) -> list[list[SelectedTest]]:
    groups: dict[str, list[SelectedTest]] = {}
    for test in tests:
        groups.setdefault(test.path, []).append(test)
    return list(groups.values())


def _row(tests: list[SelectedTest]) -> Row:
    first = tests[0]
    name = first.id.partition("::")[2] or "(whole file)"
    others = f" and {len(tests) - 1:,} more" if len(tests) > 1 else ""
    return f"{first.path}:{first.line}", name + others, first.reason


def command_line(command: Command, is_one_of_several: bool) -> Line:
    from shlex import join

    arguments = join(command.arguments)
    if len(arguments) > MAX_COMMAND_LENGTH:
        runner = f" --runner {command.runner}" if is_one_of_several else ""
        arguments = f"$(codeintel tests ...{runner} --format args)"
    return f"  {command.command} {arguments}"
