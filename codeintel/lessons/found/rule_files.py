"""The instructions in AGENTS.md, CONTRIBUTING.md, editors' rule files and their like."""

import posixpath
import re
from collections.abc import Iterator
from typing import Final

from codeintel.lessons.found import cues
from codeintel.lessons.found.notes import Note, Reach, names_in
from codeintel.lessons.found.quoting import MAX_TITLE, plain, sentences
from codeintel_knowledge.blocks import BULLET, mark_fenced
from codeintel_knowledge.classify import DEFAULT_TYPE, classify

# Between these stand the instructions that `init` wrote.
OURS_START, OURS_END = "<!-- codeintel:start -->", "<!-- codeintel:end -->"
_SCOPE_KEYS: Final = r"(?m)^(?:globs|applyTo|paths|fileMatchPattern):(.*(?:\n[ \t]*-.*)*)"
_EVERYTHING: Final = ("*", "**", "**/*")
_LISTED: Final = r"[^|]*\||(?:\S+,? ){0,3}?\S+(?::| [-\u2013\u2014\u2192]+) "  # a table, or a map of the code
_MAX_LENGTH: Final = 3000  # of an item


def instructions_in(path: str, text: str) -> Iterator[Note]:
    """One counts for what it or its heading names. One that names nothing counts for its file's scope."""
    above, _, rest = text.partition(OURS_START)
    ours, end, below = rest.partition(OURS_END)
    text = above + "\n" * ours.count("\n") + below if end else text
    front = re.match(r"(?s)---\n.*?\n---\n", text)
    scope = _scope(path, front[0] if front else "")
    skipped = front[0].count("\n") if front else 0
    is_guide = "CONTRIBUTING" in path
    for line, heading, item in _items(text.split("\n"), skipped):
        item = re.sub(r"\[([^][]*)\]\((?:https?:[^()]*)\)|\*\*(?=\w)|(?<=[\w.:])\*\*(?!/)", r"\1", item)
        # A guide for contributors is mostly about people and process, and names files in passing.
        said = " ".join(filter(_instructs, sentences(item))) if is_guide else item
        names = names_in(re.sub(r"(?i)^for example.*", "", said))
        is_fact = bool(names) and not is_guide and not re.match(_LISTED, item)
        names = names or names_in(heading)
        instructs = scope or _instructs(item)
        if (names or scope) and (instructs or is_fact) and len(item.split()) > 2 and item[-1] != ":":
            title = item if len(item) <= MAX_TITLE else next(filter(_instructs, sentences(item)), item)
            kind = classify(item, heading) or DEFAULT_TYPE
            body = plain(item) * (title != item)
            reach: Reach = "named" if instructs else "told"
            yield Note(line, line, kind, plain(title, MAX_TITLE), body, reach, names, scope)


def _instructs(text: str) -> bool:
    return bool(cues.INSTRUCTION.search(text.lower()))


def _scope(path: str, front_matter: str) -> list[str]:
    """Not parsed as YAML, which editors do not require: `globs: *.ts` is none."""
    values = " ".join(re.findall(_SCOPE_KEYS, front_matter))
    globs = []
    for each in re.findall(r"""(?:[^\s,'"\[\]{}]|\{[^{}]*\})+""", values):
        if choice := re.fullmatch(r"([^{]*)\{([^{}]*)\}(.*)", each):
            globs += [f"{choice[1]}{one.strip()}{choice[3]}" for one in choice[2].split(",")]
        elif each not in ("-", *_EVERYTHING):
            globs.append(each)
    folder = posixpath.dirname(path)
    is_nested = folder and not folder.startswith(".") and "CONTRIBUTING" not in path
    return globs or ([f"/{folder}/"] if is_nested else [])


def _items(lines: list[str], skipped: int) -> Iterator[tuple[int, str, str]]:
    """Each bullet and paragraph, with its line and heading."""
    start, heading, words = 0, "", list[str]()
    for number, (line, is_fenced) in enumerate(mark_fenced([*lines[skipped:], ""]), skipped + 1):
        text = "" if is_fenced else line.strip()
        bullet = re.match(rf"{BULLET}\s+(?:\[.\] )?|\|", text)
        if re.fullmatch(r"([-=~^])\1{2,}", text) and len(words) == 1:  # an underlined heading
            heading, words = words[0], []
        elif not text or bullet or text.startswith("#"):
            if words:
                yield start, heading, " ".join(words)[:_MAX_LENGTH]
            heading = text.lstrip("# ") if text.startswith("#") else heading
            start, words = number, [text[bullet.end() :].strip("| ")] if bullet else []
        else:
            start, words = start if words else number, [*words, text]
