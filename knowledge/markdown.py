"""Writing an entry, and changing lines of one while every other byte of its file stays as it was."""

import os
import re
import shutil
from pathlib import Path
from typing import Final

from codeintel_knowledge import fields, prose
from codeintel_knowledge.blocks import FIELD, split_lines
from codeintel_knowledge.model import Lesson, Link, Origin

_OPTIONAL_KEYS: Final = (
    "kind",
    "confidence",
    "actor",
    "status",
    "ref",
    "last",
    "valid_until",
    "superseded_by",
)
_SLUG_LENGTH: Final = 48


def render(lesson: Lesson) -> str:
    first, *rest = prose.map_unfenced(lesson.body, prose.escape_line).split("\n")
    if not prose.is_paragraph(first):
        first, rest = "", ["", first, *rest]
    head = f"- [{lesson.type}] **{prose.escape_title(lesson.title)}**"
    head += (f" — {first}" if first else "") + (f" ({lesson.date})" if lesson.date else "")
    structure = [f"- {_link_text(link)}" for link in lesson.links]
    if lesson.rationale:
        structure.append(f"- rationale: {prose.escape_line(lesson.rationale)}")
    defaults = Lesson._field_defaults
    pairs = [(key, value) for key in _OPTIONAL_KEYS if (value := getattr(lesson, key)) != defaults[key]]
    comment = " | ".join(f"{key}:{value}" for key, value in [("id", lesson.id), *pairs, *lesson.extra])
    lines = [*structure, f"<!-- {comment} -->", *rest]
    return "".join(f"{line}\n" for line in [head, *(f"  {line}" if line else "" for line in lines)])


def file_name(lesson: Lesson) -> str:
    slug = "-".join(re.findall(r"[a-z0-9]+", lesson.title.lower()))
    if len(slug) > _SLUG_LENGTH:
        slug = slug[: _SLUG_LENGTH + 1].rpartition("-")[0]
    return f"{lesson.id}-{slug}.md" if slug else f"{lesson.id}.md"


def write_atomically(path: Path, data: bytes) -> None:
    """A reader sees the old file or the new one, and a crash leaves the old."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            file.write(data)
            if path.exists():
                os.fsync(file.fileno())
                shutil.copymode(path, temporary)
        os.replace(temporary, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error  # the draft's name means nothing
    finally:
        temporary.unlink(missing_ok=True)


class Editor:
    """Edits to one file, addressed by the line numbers that it had when it was parsed."""

    def __init__(self, data: bytes) -> None:
        self._lines = [line.decode() for line in data.splitlines(keepends=True)]
        self._added: dict[int, list[str]] = {}
        self._newline = next(iter(re.findall(r"\r\n|\r|\n", data.decode())), "\n")

    def result(self) -> bytes:
        pieces = []
        for number, line in enumerate(self._lines, 1):
            text = line.rstrip("\r\n")
            pieces += [self._newline.join([text, *self._added.get(number, ())]), line[len(text) :]]
        return "".join(pieces).encode()

    def write_id(self, lesson: Lesson) -> None:
        for number in self._structure_lines(lesson):
            line = self._lines[number - 1]
            found = fields.COMMENT.search(line)
            if found and line.lstrip().startswith("<!--") and fields.comment_pairs(found[1]):
                self._lines[number - 1] = f"{line[: found.start(1)]} id:{lesson.id} |{line[found.start(1) :]}"
                return
        self._add(lesson, f"<!-- id:{lesson.id} -->")

    def add_link(self, lesson: Lesson, link: Link) -> None:
        self._add(lesson, f"- {_link_text(link)}")

    def replace_anchors(self, line_number: int, anchors: list[Link]) -> bool:
        """Rewrite one `applies_to` sub-bullet, unless it is wrapped or holds another comment."""
        line = self._lines[line_number - 1]
        text = line.rstrip("\r\n")
        found = FIELD.search(text)
        if not found or len(fields.read_links("applies_to", found[2] or ",", 0)) != len(anchors):
            return False
        if any(not re.match(r"\s*code ?:", comment) for comment in fields.COMMENT.findall(text)):
            return False
        lead = text[: found.start()] + found[0].split()[0]
        lines = [f"{lead} {_link_text(anchor)}" for anchor in anchors]
        self._lines[line_number - 1] = self._newline.join(lines) + line[len(text) :]
        return True

    def _add(self, lesson: Lesson, text: str) -> None:
        if lesson.origin == Origin.RECORD:
            self._added.setdefault(len(self._lines), []).append(text)
            return
        margin = re.match(r"[ \t]*", self._lines[lesson.line - 1].lstrip("\ufeff"))
        after = next(
            (n - 1 for n in self._structure_lines(lesson)[1:] if self._lines[n - 1].lstrip()[:4] == "<!--"),
            self._structure_lines(lesson)[-1],
        )
        if re.match(r"\s*<!--\s*code", "".join(self._lines[after : after + 1])):
            after += 1
        self._added.setdefault(after, []).append(f"{margin[0] if margin else ''}  {text}")

    def _structure_lines(self, lesson: Lesson) -> list[int]:
        """The entry's lines down to its first fence, after which an added line could be taken for code."""
        numbers = [lesson.line]
        for number in range(lesson.line + 1, lesson.end_line + 1):
            if self._lines[number - 1].lstrip().startswith(("```", "~~~")):
                break
            numbers.append(number)
        return numbers


def tidy_body(text: str) -> str:
    """The body as it will read once it is written."""
    return prose.unwrap(line.expandtabs(4) for line in split_lines(text.strip()))


def _link_text(link: Link) -> str:
    plain = not re.search(r"""[,*]|^["'`]""", link.object)
    value = prose.escape_line(link.object if plain else f"`{link.object}`")
    return f"{link.predicate}: {value}" + (f" <!-- code:{link.code} -->" if link.code else "")
