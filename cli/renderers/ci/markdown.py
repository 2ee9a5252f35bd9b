"""Markdown for a job summary or a comment. All text from a repository passes through `text` or `code`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NamedTuple

from codeintel.model.wording import clip
from codeintel_cli.terminal import neutralise

# A comment holds 65,536 characters, and the verdict, the impact and the lessons go into one.
MAX_BYTES: Final = 21_000
_ROWS: Final = (200, 100, 50, 25, 12, 6, 3, 1, 0)  # of each table, until the whole fits
_MAX_TEXT: Final = 400
_MARKUP: Final = re.compile(r"[\\`*\[\]<>&|~@$]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|^[#+=/:-]")
_NAMED: Final = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# The services turn these into notifications and links after they have decoded any escape, but not in code.
_LIVE_WORD: Final = re.compile(r"((?<!\S)\S*?(?:@\w|[#!]\d|://|www\.)\S*)")


class Table(NamedTuple):
    """Its cells are Markdown already."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    total: int = 0  # if rows were left out before they got here
    shown: int = _ROWS[0]
    is_folded: bool = False


Block = str | Table


def text(words: str) -> str:
    pieces = _LIVE_WORD.split(_one_line(words))
    return "".join(code(piece) if at % 2 else _escaped(piece) for at, piece in enumerate(pieces))


def code(words: str) -> str:
    words = _one_line(words)
    return f"`{words}`" if re.fullmatch(r"[^`|<>&@\\]+", words) else f"<code>{_escaped(words)}</code>"


def place(path: str, line: int) -> str:
    return code(f"{path}:{line}")


def bullets(items: Iterable[str], shown: int = 10) -> str:
    items = list(items)
    more = [f"and {len(items) - shown:,} more"] if items[shown:] else []
    return "\n".join(f"- {item}" for item in items[:shown] + more)


def document(blocks: Iterable[Block]) -> str:
    """Tables lose rows until it fits, and say so."""
    blocks = list(blocks)
    for rows in _ROWS:
        parts = [block if isinstance(block, str) else "\n".join(_table(block, rows)) for block in blocks]
        if _size(parts) <= MAX_BYTES:
            break
    while _size(parts) > MAX_BYTES:
        parts[parts.index(max(parts, key=len))] = "_A part is too long to show. Use `--format json`._"
    return _joined(parts)


def _joined(parts: list[str]) -> str:
    return "".join(f"{part}\n\n" for part in parts if part)


def _size(parts: list[str]) -> int:
    return len(_joined(parts).encode())


def _table(table: Table, limit: int) -> Iterator[str]:
    rows, total = table.rows[: min(limit, table.shown)], max(table.total, len(table.rows))
    if not total:
        return
    title = f"{table.title} ({total:,})"
    yield f"<details><summary>{title}</summary>\n" if table.is_folded else f"### {title}\n"
    for row in (table.header, ["---"] * len(table.header), *rows) if rows else ():
        yield f"| {' | '.join(row)} |"
    if cut := total - len(rows):
        yield f"\n_Not shown: {cut:,} more. `--format json` has them all._"
    if table.is_folded:
        yield "\n</details>"


def _one_line(words: str) -> str:
    return neutralise(clip(" ".join(words.split()), _MAX_TEXT)).encode(errors="backslashreplace").decode()


def _escaped(words: str) -> str:
    return _MARKUP.sub(lambda found: _NAMED.get(found[0], f"&#{ord(found[0])};"), words)
