"""The names in text that a file runs as code: `eval("cmd_" + name)`, `setTimeout("tick()")`."""

import re
from collections.abc import Iterator
from typing import Final

from codeintel.languages.traits import traits_of
from codeintel.model.facts import ANY_EVEN_PRIVATE, FileFacts, Hidden
from codeintel_graphstore.model import Mark, Place

_HOLE: Final = "\0"  # stands for a computed part
_LONGEST: Final = 4000  # bytes of an argument that are looked at
_TOKEN: Final = r"""(?sx)
    <<<?[~-]?["']?(?P<tag>[A-Z_]+)[^\n]*(?P<lines>.*?)\n\s*(?P=tag)
    | [rfb]{0,2}(?P<quote>\"\"\"|'''|["'`])(?P<text>(?:\\.|.)*?)(?P=quote)
    | \w+ | \n | \S"""
_PLACEHOLDER: Final = r"[#$]?\{\$?[\w@][\w.\[\]()>-]*\}|\{\}|%s|%\(\w+\)s"
_NO_CALL: Final = rb"\s*(#|//|/?\*|>>>)|.*(\s(#|//) |\b(def|function) $)"  # what stands before it on its line


def add_marks(facts: FileFacts, data: bytes, language: str) -> None:
    for word, pattern in traits_of(language).runs_text:
        for call in re.finditer(pattern, data) if word in data else ():
            before = data[max(call.start() - 200, 0) : call.start()].rpartition(b"\n")[2]
            if not re.match(_NO_CALL, before):
                source = data[call.end() : call.end() + _LONGEST].decode(errors="replace")
                code = "".join(_pieces(source, takes_several=word == b"Function"))
                _mark(facts, code, data, call.start(), on_object=before.endswith(b"."))


def _pieces(source: str, takes_several: bool) -> Iterator[str]:
    """Of the argument that `source` starts with."""
    depth, is_filling, has_text = 0, False, False
    for token in re.finditer(_TOKEN, source):
        word, text = token[0], token["text"] or token["lines"]
        depth += (word in "([{") - (word in ")]}")
        if depth < 0 or (word == "\n" and not depth and not source[: token.start()].rstrip().endswith("+")):
            if depth < 0 or source[: token.start()].strip():
                return
        elif word == "," and not depth and not takes_several:
            return
        elif text and depth and re.search(r"\w[(\[]", source[: token.start()]):
            continue  # a key or an argument, as in `options["code"]`
        elif text:
            has_text = True
            yield re.sub(_PLACEHOLDER, _HOLE, re.sub(r"\\[nt]", " ", text))
        elif word == "," and not depth:
            yield ";"
        elif has_text and word in ("%", "format"):  # what follows goes into the holes
            is_filling = True
        elif word[-1].isalnum() and not is_filling:
            yield _HOLE


def _mark(facts: FileFacts, code: str, data: bytes, at: int, on_object: bool) -> None:
    code, line = re.sub(f"{_HOLE}+", _HOLE, code), data.count(b"\n", 0, at) + 1
    owner = max(
        (each.start_byte, index)
        for index, each in enumerate(facts.definitions)
        if not index or (each.start_byte <= at < each.end_byte and each.kind not in Hidden.KINDS)
    )[1]
    words = set(re.findall(rf"[\w{_HOLE}]+", re.sub(r"\bdef \S+", "", code)))
    noted = {word for _, kind, text, _ in facts.marks if kind == Mark.EMBEDDED for word in text.split()}
    if whole := sorted(word for word in words - noted if _HOLE not in word):
        facts.marks.append((0, Mark.EMBEDDED, " ".join(whole), 1))
    # A hole by itself is mostly a value, unless it is called, or is a member or all of the code.
    is_member = f".{_HOLE}" in code
    if not (is_member or re.search(rf"(?<!\w){_HOLE}\(", code) or code.strip("; ") == _HOLE):
        words.discard(_HOLE)
    # A member that is called is a lookup too, which gives the use its line.
    sought = {word for word in words if _HOLE in word}.union(re.findall(r"\.(\w{3,})\(", code))
    if patterns := sorted(ANY_EVEN_PRIVATE if each == _HOLE else each.replace(_HOLE, "*") for each in sought):
        facts.marks += [(owner, Mark.DYNAMIC, pattern, line) for pattern in patterns]
        facts.marks.append((owner, Mark.LOOKUP_PLACE, Place.FILE, line))
        if is_member or on_object:
            facts.marks.append((owner, Mark.LOOKUP_PLACE, Place.ANY, line))
