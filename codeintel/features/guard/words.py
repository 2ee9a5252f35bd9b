"""What the shell makes of a word: quotes, variables, substitutions and braces."""

import re
from collections.abc import Callable, Iterable
from itertools import islice, product
from typing import Final

from tree_sitter import Node

from codeintel.features.guard.calls import STREAM, Variables, unknown
from codeintel.features.guard.syntax import HereDocument, Unreadable, text_of

_MAX_VALUES: Final = 1000  # of one word
_MAX_LENGTH: Final = 1_000_000
_BREAK: Final = "\ue003"  # where an unquoted value falls into two words
_PARAMETER: Final = r"(?s)\$\{?(\w+|[@*])(?:\[[@*]\])?(?::?\?.*|%/|:?[-=](.*))?\}?"
_IN_DOCUMENT: Final = (
    r"\\[\\$`]|\$\{?(\w+)\}?|`([^`]*)`|\$\((?!\()((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+)\)"
)


class Words:
    def __init__(self, variables: Variables, run: Callable[[Node | str], str]) -> None:
        """`run` reads a substitution's commands, and gives what they print."""
        self._variables, self._run = variables, run

    def of(self, nodes: Iterable[Node]) -> list[str]:
        """A variable that may have several values gives a word for each."""
        values = [value for node in nodes for value in self._expand(node, False)]
        return [word for value in values for word in value.split(_BREAK) if word or not value]

    def unsplit(self, node: Node) -> list[str]:
        """As in an assignment."""
        return self.of(node.named_children) if node.type == "array" else self._expand(node, True)

    def of_document(self, document: HereDocument) -> str:
        def replace(found: re.Match[str]) -> str:
            if found[1]:
                return " ".join(self._value(found[1]))
            return self._run(found[found.lastindex]) if found.lastindex else found[0][1]

        return re.sub(_IN_DOCUMENT, replace, document.text) if document.is_expanded else document.text

    def _expand(self, node: Node, is_quoted: bool) -> list[str]:
        text = text_of(node).strip(" \t\n") if node.children else text_of(node)
        match node.type:
            case "word":
                is_first = not (node.prev_sibling and node.parent and node.parent.type == "concatenation")
                home = self._value("HOME")[0] if text.partition("/")[0] == "~" else unknown("HOME")
                head = re.match(r"~[\w+-]*(?=/|$)", text) if is_first else None
                return [
                    (home if head else "") + re.sub(r"(?s)\\(.)", r"\1", text[head.end() if head else 0 :])
                ]
            case "raw_string":
                return [text[1:-1]]
            case "ansi_c_string":
                value = text[2:-1].encode("latin-1", "backslashreplace").decode("unicode_escape", "replace")
                return [value.partition("\0")[0].encode(errors="replace").decode()]  # as a path can be
            case "string":
                return _joined(self._pieces(node))
            case "concatenation" | "command_name" | "translated_string":
                values = _joined([self._expand(child, is_quoted) for child in node.children])
                has_braces = any(child.text == b"{" for child in node.children)
                return _without_braces(values) if has_braces else values
            case "process_substitution":
                return [STREAM + self._run(node)]
            case "command_substitution":
                values = [self._run(node) or unknown()]
            case "simple_expansion" | "expansion" | "arithmetic_expansion":
                self._run_within(node)
                values = ["0"] if node.type == "arithmetic_expansion" else self._parameter(text)
            case _:
                return [text]
        return values if is_quoted else [re.sub(r"\s+", _BREAK, value) for value in values]

    def _run_within(self, node: Node) -> None:
        for child in node.named_children:
            if child.type in ("command_substitution", "process_substitution"):
                self._run(child)
            else:
                self._run_within(child)

    def _pieces(self, string: Node) -> list[list[str]]:
        """The text is taken from between the expansions, as the grammar's nodes leave out some blanks."""
        source, pieces, done = string.text or b"", [], (string.text or b"").index(b'"') + 1
        for child in string.named_children:
            if child.type != "string_content":
                start = child.end_byte - len((child.text or b"").lstrip()) - string.start_byte
                pieces += [[_unescaped(source[done:start])], self._expand(child, True)]
                done = child.end_byte - string.start_byte
        return [*pieces, [_unescaped(source[done:-1])]]

    def _parameter(self, text: str) -> list[str]:
        if not (found := re.fullmatch(_PARAMETER, text.removesuffix("}"))):
            return ["0" if text == "$$" else unknown()]
        name, default = found.groups()
        return self._value(name) + ([default.strip("'\"")] if default and name not in self._variables else [])

    def _value(self, name: str) -> list[str]:
        return self._variables.get(name, [unknown(name if name.isidentifier() else "")])


def _unescaped(text: bytes) -> str:
    return re.sub(r'\\([\\"$`])|\\\n', r"\1", text.decode(errors="replace"))


def _joined(pieces: list[list[str]]) -> list[str]:
    values, length = [], 0
    for parts in islice(product(*pieces), _MAX_VALUES + 1):
        values.append("".join(parts))
        length += len(values[-1])
        if len(values) > _MAX_VALUES or length > _MAX_LENGTH:
            raise Unreadable("a word in it expands to too much")
    return values


def _without_braces(values: list[str]) -> list[str]:
    while any(re.search(r"\{[^{},]*,[^{}]*\}", value) for value in values):
        parts = [re.split(r"\{([^{},]*,[^{}]*)\}", value) for value in values]
        choices = [[part.split(",") if at % 2 else [part] for at, part in enumerate(each)] for each in parts]
        values = _joined([[value for each in choices for value in _joined(each)]])
    return values
