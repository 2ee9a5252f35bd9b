from collections.abc import Iterator
from typing import Final

from codeintel.indexing.results import FileProblem, IndexUpdate
from codeintel.model.wording import count
from codeintel_cli.terminal import Line, Styled

_NAMED_FILES: Final = 3


def render(update: IndexUpdate) -> Iterator[Line]:
    yield summary(update)
    if not update.files:
        yield Styled(
            "No source file was found. Check the folder, its .gitignore, `include` and `exclude`.", "yellow"
        )
    yield from map(skipped_line, update.skipped[:_NAMED_FILES])
    if len(update.skipped) > _NAMED_FILES:
        yield f"{len(update.skipped) - _NAMED_FILES:,} more skipped; `codeintel status` lists them."


def skipped_line(file: FileProblem) -> Line:
    return Styled("Skipped", "yellow"), f" {file.path}: {file.reason}"


def summary(update: IndexUpdate) -> str:
    totals = f"{count(update.files, 'file')}, {count(update.symbols, 'symbol')}"
    if update.rebuilt:
        return f"Indexed {totals} in {update.seconds:.2f} s."
    groups = {"edited": update.edited, "added": update.added, "removed": update.removed}
    changes = "; ".join(f"{verb} {_named(paths)}" for verb, paths in groups.items() if paths)
    if not changes:
        return f"Up to date: {totals}."
    relinked = f"; relinked {count(update.relinked, 'file')}" if update.relinked else ""
    return f"Updated in {update.seconds:.2f} s: {changes}{relinked}."


def _named(paths: list[str]) -> str:
    return ", ".join(paths) if len(paths) <= _NAMED_FILES else count(len(paths), "file")
