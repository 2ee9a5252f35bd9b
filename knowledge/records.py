"""Files that are one entry each: architecture decision records, and reference material."""

import posixpath
import re
from typing import Any, Final

from codeintel_knowledge import fields, prose
from codeintel_knowledge.blocks import FIELD, conflict_problems, mark_fenced, split_lines
from codeintel_knowledge.dates import DATE, read_date
from codeintel_knowledge.ids import derived_id
from codeintel_knowledge.model import PREDICATES, RULES, Contents, Lesson, Link, Origin, Problem

_LABEL: Final = r"(?i)^[-*+| ]*\**{}\**\s?[:|]\**\s*[\"']?"
_STATUSES: Final = {
    **dict.fromkeys(("proposed", "draft"), "proposed"),
    **dict.fromkeys(("superseded", "superceded"), "superseded"),
    **dict.fromkeys(("rejected", "deprecated", "withdrawn"), "rejected"),
}


def read_reference(path: str, text: str) -> Contents:
    lines = split_lines(text)
    lesson = _whole_file(path, lines, "model", Origin.REFERENCE)
    return Contents([lesson._replace(id=derived_id("model", path))], [], [])


def read_record(path: str, text: str) -> Contents:
    lines = split_lines(text)
    if problems := conflict_problems(path, lines):
        return Contents([], [], problems)
    values: dict[str, Any] = {}
    links: list[Link] = []
    heading = ""
    for number, (line, is_fenced) in enumerate(mark_fenced(lines), 1):
        line = line.strip()
        if is_fenced or not line:
            continue
        try:
            if (found := FIELD.match(line)) and fields.field_name(found[1]) in ("applies_to", *RULES):
                links += fields.read_links(fields.field_name(found[1]), found[2], number)
            elif found and fields.field_name(found[1]) in PREDICATES:
                links.append(Link(fields.field_name(found[1]), _record_id(found[2]) or found[2], line=number))
            elif date := re.match(_LABEL.format("date") + f"({DATE})", line):
                values.setdefault("date", read_date(date[1]))
            elif status := re.match(_LABEL.format("status") + "(.+)", line):
                values |= _read_status(status[1])
            elif heading == "status":
                values |= _read_status(line)
        except ValueError as error:
            return Contents([], [], [Problem(path, number, str(error))])
        heading = line.strip("# ").lower() if line.startswith("#") else heading
    lesson = _whole_file(path, lines, "decision", Origin.RECORD)
    title = re.sub(r"(?i)^(?:adr[- ]?\d+[.:]?|\d+[.:])\s+(?:[-—] )?", "", lesson.title)
    numbered = re.match(r"(?i)(?:adr[-_ ]?)?(\d{1,5})[-_. ](?!\d\d-\d\d)", posixpath.basename(path))
    lesson_id = f"ADR-{int(numbered[1]):04}" if numbered else derived_id("decision", title)
    return Contents([lesson._replace(id=lesson_id, title=title, links=tuple(links), **values)], [], [])


def _gist(body: str) -> str:
    """The first paragraph of what was decided or, failing that, the first of any weight."""
    section = re.search(r"(?im)^#+ decision(?: outcome)?$\n+(.+)", body)
    paragraph = section or re.search(r"(?im)^(?![#|*-]|date|status)(.{40,})", body)
    return paragraph[1] if paragraph else ""


def _whole_file(path: str, lines: list[str], lesson_type: str, origin: str) -> Lesson:
    index = next((index for index, line in enumerate(lines) if re.match(r"# +\S", line)), None)
    title = posixpath.basename(path).rpartition(".")[0] if index is None else lines[index].strip("# ")
    rest = lines if index is None else lines[index + 1 :]
    body = prose.unwrap(part for line in rest for part in _spaced(line))
    return Lesson(
        id="",
        type=lesson_type,
        title=prose.one_line(title) or path,
        body=body,
        gist=_gist(body),
        id_is_written=False,
        origin=origin,
        path=path,
        line=1 if index is None else index + 1,
        end_line=len(lines),
    )


def _spaced(line: str) -> list[str]:
    """A heading is a paragraph of its own, whether or not a blank line follows it."""
    return [line, ""] if re.match(r"#{2,6} ", line) else [line]


def _read_status(text: str) -> dict[str, str]:
    word = re.match(r"\W*([a-z]+)", text.lower())
    status = _STATUSES.get(word[1]) if word else None
    if status == "superseded" and (successor := _record_id(text)):
        return {"status": status, "superseded_by": successor}
    return {"status": status} if status else {}


def _record_id(text: str) -> str | None:
    found = re.search(r"(?i)(?:adr[- ]?|\[|by )(\d{1,5})\b", text)
    return f"ADR-{int(found[1]):04}" if found else None
