"""Where a name still stands as plain text, which a rename leaves for a person to check."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import filterfalse
from typing import Final, NamedTuple

from codeintel.analysis.implicit.texts import Texts, is_page
from codeintel.analysis.secrets import may_be_quoted
from codeintel.languages import family_of, is_test_path, language_of
from codeintel.model import ids
from codeintel_graphstore.model import Kind

_LONGEST_LINE: Final = 1000  # a longer one is generated
_SHOWN_CHARACTERS: Final = 120
_TEXT_IN_CODE: Final = rb"""^\s*\*.*|(?:#|//|/\*|\"\"\").*|"[^"]*"|'[^']*'|`[^`]*`"""
# After a host, a variable or nothing, and not as a part of a longer path.
_WHOLE_PATH: Final = rb"(?://[^/\s]+|(?<![\w/.-])\w*)%b(?![\w-]|/[\w$:{<])"


@dataclass
class TextMention:
    name: str
    path: str
    line: int
    text: str  # of that line


class _Spelling(NamedTuple):
    name: str
    word: bytes  # that every mention holds
    pattern: re.Pattern[bytes]
    holder: bytes  # its table or class, in lower case
    family: str | None  # of the code whose uses of it are in the graph
    is_key: bool


def mentions_of(texts: Texts, names: Iterable[str], known: Collection[tuple[str, int]]) -> list[TextMention]:
    """Of these ids, less the `known` paths and lines. Files that name its table or class too come first."""
    if not (names := set(names)):
        return []
    from codeintel.resources.data.migrations import is_numbered

    paths = list(texts.written_by_hand())
    spellings = [spelling for name in sorted(names) if (spelling := _spelling(name, paths))]
    found = []
    # A migration speaks of the schema of its day.
    for path in filterfalse(is_numbered, paths):
        content = texts.read(path)
        for each in (each for each in spellings if each.word in content):
            shown = path.encode(errors="replace").decode()
            rank = each.holder not in content.lower(), is_test_path(path), shown
            lines = _lines(each, path, content)
            found += [(*rank, line, each.name, text) for line, text in lines if (path, line) not in known]
    return [TextMention(name, path, line, text) for _, _, path, line, name, text in sorted(set(found))]


def _lines(spelling: _Spelling, path: str, content: bytes) -> Iterator[tuple[int, str]]:
    language = None if is_page(path) else language_of(path)
    is_linked = language and family_of(language) == spelling.family
    for number, line in enumerate(content.split(b"\n"), 1):
        if spelling.word in line and len(line) <= _LONGEST_LINE:
            text = b" ".join(re.findall(_TEXT_IN_CODE, line)) if is_linked else line
            if found := spelling.pattern.search(text):
                if not may_be_quoted(path):  # only the key and the name stay
                    line = re.sub(rb"([=:]).*", rb"\1 ... ", line[: found.start()]) + found[0] + b" ..."
                elif spelling.is_key and re.match(rb"\W?\s*[=:]", line[found.end() :]):
                    line = line[: found.end()] + b" ..."  # its value may be a secret
                yield number, line.decode(errors="replace").strip()[:_SHOWN_CHARACTERS]


def _not_a_namesake(path: str, paths: list[str]) -> bytes:
    """A pattern that fails after the folder of another file of this name: `tags/` for `tags/form.html`."""
    *folders, name = path.split("/")
    others = {each.split("/")[-2] for each in paths if each.endswith(f"/{name}")} - set(folders[-1:])
    return b"".join(rb"(?<!(?<![\w$-])%b/)" % re.escape(e.encode(errors="replace")) for e in sorted(others))


def _spelling(name_id: str, paths: list[str]) -> _Spelling | None:
    name, holder, language, guard = ids.name_of(name_id), "", None, b""
    if name_id.startswith(f"{Kind.ROUTE}:"):
        name = name.partition(" ")[2].rstrip("/")
    elif name_id.startswith(f"{Kind.COLUMN}:"):
        holder, _, name = name.rpartition(".")
    elif ids.key_of(name_id):
        holder, language = ids.name_of(ids.holder_of(name_id)), language_of(ids.path_of(name_id))
    elif not ids.is_resource(name_id):
        holder, _, name = name_id.rpartition("/")
        guard = _not_a_namesake(name_id, paths)
    pieces = re.split(rb"\{[^/]*\}", name.encode(errors="replace"))  # round a path's parameters
    if not re.search(rb"\w", word := max(pieces, key=len)):
        return None
    pattern = rb"""[^/\s"'`]+""".join(map(re.escape, pieces))
    pattern = (_WHOLE_PATH if name.startswith("/") else rb"(?<!\w)%b(?!\w)") % pattern
    stem = re.split(r"[/_]", holder)[-1].removesuffix("s").lower().encode(errors="replace")
    return _Spelling(
        name,
        word,
        re.compile(guard + pattern),
        stem,
        family_of(language) if language else None,
        name_id.startswith((f"{Kind.ENV}:", f"{Kind.SETTING}:")),
    )
