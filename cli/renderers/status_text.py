from collections.abc import Iterator
from typing import Final

from codeintel.indexing.results import FileProblem, IndexStatus
from codeintel.model.wording import count
from codeintel_cli.terminal import Line, Styled

_ROWS: Final = 10


def render(status: IndexStatus) -> Iterator[Line]:
    verdict = Styled("Up to date:", "green") if status.current else Styled("May be out of date:", "yellow")
    yield verdict, f" {count(status.files, 'file')}, {count(status.symbols, 'symbol')} in {status.root}"
    for each in status.languages:
        files = f"{count(each.files, 'file')} ({each.test_files:,} of tests)"
        yield f"  {each.language:<12}{files}, {count(each.symbols, 'symbol')}"
    yield ""
    yield f"Edges       {_counts(status.edges)}"
    yield f"Confidence  {_counts(status.confidence)}"
    yield f"Unresolved  {count(status.unresolved, 'use')} of a member on a receiver of unknown type"
    changed = f"{status.updated.astimezone():%Y-%m-%d %H:%M}"
    yield f"Index       {status.database} ({status.database_bytes / 1e6:.1f} MB, last changed {changed})"
    problems = {
        "Skipped, so their calls are unknown": status.skipped,
        "Partly read": status.partial,
        "Left out": status.left_out,
    }
    for heading, files_with_problems in problems.items():
        yield from _section(heading, files_with_problems)
    if hidden := sum(max(len(listed) - _ROWS, 0) for listed in problems.values()):
        yield Styled(f"{hidden:,} more not shown; --format json lists them all.", "dim")


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{number:,} {name}" for name, number in counts.items() if number) or "none"


def _section(heading: str, files: list[FileProblem]) -> Iterator[Line]:
    if files:
        yield ""
        yield Styled(f"{heading} ({len(files):,})", "bold")
        yield from (f"  {file.path}: {file.reason}" for file in files[:_ROWS])
