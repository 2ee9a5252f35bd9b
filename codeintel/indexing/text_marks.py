"""What a file's comments and strings say, in the same way in every language."""

import re
from typing import Final

from codeintel.languages import language_of
from codeintel.model.facts import Definition, FileFacts, Hidden, Op, written_name
from codeintel_graphstore.model import Kind, Mark

_KEEP: Final = re.compile(rb"codeintel: ?keep(-file)?\b")
_COMMENT_OPENERS: Final = (b"#", b"//", b"/*", b"*", b"<!--")
_GENERATED: Final = re.compile(
    rb"(?m)@generated|do not (edit|modify)|auto(-|matically )?generated"
    rb"|\b(file|code|was|is|been) generated|^\W*generated (by|from|with|using|on)\b"
)
_PATH: Final = re.compile(rb"""["'`]([\w@~${}*-]*+[./][\w@./${}*-]*+)["'`]""")
_HOLE: Final = rb"%s|\$?\{[^{}\n]*\}"
# It looks back for the quote, since a search for one plain character is several times as fast.
_PRIVATE_FORMAT: Final = re.compile(rb"""(_(?<=["'`]_)\w*+(?:%s)(?:\w|%s)*)["'`]""" % (_HOLE, _HOLE))
_PREFIX_FORMAT: Final = re.compile(rb"""["'`](\w+_(?:%s))["'`]""" % _HOLE)
# By a part that they share, since most files lack it and each search reads the whole file.
_LISTS_FOLDERS: Final = {
    b"dir": (b"readdir", b"listdir", b"scandir", b"iterdir"),
    b"glob": (b"glob(", b"globSync"),
    b"Dir[": (b"Dir[",),
    b"_modules(": (b"_modules(",),
}
_HEADER_BYTES: Final = 1500


def add_marks(facts: FileFacts, data: bytes, *, loaded_by_path: bool) -> None:
    symbols = [
        (at, each) for at, each in enumerate(facts.definitions) if at and each.kind not in Hidden.KINDS
    ]
    said = " ".join([text for _, kind, text, _ in facts.marks if kind in (Mark.STRING, Mark.EMBEDDED)])
    words = set(said.replace(".", " ").split())
    facts.marks += [
        (at, Mark.SELF_NAMED, "", each.line)
        for at, each in symbols
        if each.name in words and not _is_named_elsewhere(each, data)
    ]
    if paths := _paths(facts, data, said) if loaded_by_path else ():
        facts.marks.append((0, Mark.PATH, " ".join(sorted(paths)), 1))
    # A format string may make a private name, or any name beside a lookup. The rest are for people to read.
    has_lookup = any(kind == Mark.DYNAMIC for _, kind, _, _ in facts.marks)
    if formats := _PRIVATE_FORMAT.findall(data) + (_PREFIX_FORMAT.findall(data) if has_lookup else []):
        patterns = {re.sub(_HOLE, b"*", each).decode() for each in formats}
        facts.marks.append((0, Mark.FORMAT, " ".join(sorted(patterns)), 1))
    header = data[:_HEADER_BYTES].lower()
    if (b"generated" in header or b"do not" in header) and _GENERATED.search(header):
        facts.marks.append((0, Mark.GENERATED, "", 1))
    if b"codeintel:" in data:
        lines = data.split(b"\n")
        comments = {at: found for at, line in enumerate(lines, 1) if (found := _KEEP.search(line))}
        whole = any(found[1] for found in comments.values())
        kept = [
            (at, each)
            for at, each in symbols
            if whole or not comments.keys().isdisjoint(_heading(each, lines))
        ]
        facts.marks += [(at, Mark.KEEP, "", each.line) for at, each in kept]


def _paths(facts: FileFacts, data: bytes, words: str) -> set[str]:
    """The strings that could be a source file's path, less its imports. If it lists folders, those too."""
    strings = set(map(bytes.decode, _PATH.findall(data)))
    if strings:
        strings -= {written_name(first) for op, first, _, _ in facts.expressions if op == Op.IMPORT}
    found = {each for each in strings if language_of(each) or ("/" in each and "." not in each.lstrip("./"))}
    found = {each.rstrip("/") for each in found if "*" not in each}
    if any(stem in data and any(word in data for word in calls) for stem, calls in _LISTS_FOLDERS.items()):
        found |= {f"{each.rstrip('/')}/" for each in (*strings, *words.split())}
    return found - {"", "/"}


def _is_named_elsewhere(definition: Definition, data: bytes) -> bool:
    name = definition.name.encode(errors="replace")
    return data.find(name, 0, definition.start_byte) >= 0 or data.find(name, definition.end_byte) >= 0


def _heading(definition: Definition, lines: list[bytes]) -> range:
    """The lines from the comment above a definition to its name, and the last of a wrapped signature."""
    first = min(definition.start_line, len(lines))
    while first > 1 and lines[first - 2].lstrip().startswith(_COMMENT_OPENERS):
        first -= 1
    last, depth = definition.line, 0
    for last, line in enumerate(lines[definition.line - 1 : definition.end_line], definition.line):  # noqa: B007
        depth += line.count(b"(") - line.count(b")")
        if depth <= 0:
            break
    return range(first, (definition.end_line if definition.kind == Kind.CONSTANT else last) + 1)
