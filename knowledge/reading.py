"""The one parser: a file's bytes in, its lessons, relations and problems out."""

from codeintel_knowledge.entries import read_entries
from codeintel_knowledge.model import Contents, Origin, Problem
from codeintel_knowledge.records import read_record, read_reference
from codeintel_knowledge.sources import Role


def read_file(path: str, data: bytes, role: str) -> Contents:
    """Never raises: what can't be read costs only itself, and is a problem with a line."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        return _unreadable(path, data.count(b"\n", 0, error.start) + 1)
    if "\0" in text:
        return _unreadable(path, text.count("\n", 0, text.index("\0")) + 1)
    if role == Role.RELATIONS:
        from codeintel_knowledge.relations import read_relations

        return read_relations(path, text)
    if role == Origin.RECORD:
        return read_record(path, text)
    if role == Origin.REFERENCE:
        return read_reference(path, text)
    contents = read_entries(path, text, role)
    if role == Origin.STORE and text.strip() and not (contents.lessons or contents.problems):
        contents.problems.append(Problem(path, 1, "no lesson here; one starts `- [pitfall] **Title**`"))
    return contents


def _unreadable(path: str, line: int) -> Contents:
    return Contents([], [], [Problem(path, line, "this is not UTF-8 text; save it as UTF-8")])
