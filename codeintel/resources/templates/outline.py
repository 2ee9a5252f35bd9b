"""What a template's text says, as plain data, and the parts of reading it that its languages share."""

import re
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Final

from codeintel.resources.findings import HOLE
from codeintel.resources.templates.findings import UNKNOWN, Chain

STRING: Final = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_TOKEN: Final = re.compile(rf"{STRING}|\w+|=>|[=!<>]=|\S")
_TAG: Final = re.compile(r"""<([a-zA-Z][\w:.-]*)((?:[^<>"']|"[^"]*"|'[^']*')*+)>""")
_ATTRIBUTE: Final = re.compile(r"""(?<![\w@:.-])([\w@:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_FETCH: Final = re.compile(r"""\bfetch\(\s*(["'`])(.*?)\1(\s*\+)?(?:[^;]{0,200}?\bmethod:\s*["'](\w+))?""")
_METHODS: Final = {"href": "GET", "src": "GET", "action": "GET", "formaction": ""} | {
    f"hx-{method}": method.upper() for method in ("get", "post", "put", "patch", "delete")
}


@dataclass
class Outline:
    """Each mapping gives the first line on which the thing stands. A name may have HOLEs."""

    includes: dict[str, int] = field(default_factory=dict)  # parents too
    optional: dict[str, int] = field(default_factory=dict)  # the same, but no error if there is none
    defines: set[str] = field(default_factory=set)  # fragments that others use by their name alone
    functions: dict[str, int] = field(default_factory=dict)  # as `Provided` names them
    reads: dict[Chain, int] = field(default_factory=dict)
    bindings: set[tuple[str, Chain]] = field(default_factory=set)  # a variable holds this, or its elements
    types: set[tuple[str, str]] = field(default_factory=set)  # a variable, and a class in its declared type
    namespaces: list[str] = field(default_factory=list)  # whose classes it can name
    route_names: dict[str, int] = field(default_factory=dict)
    actions: dict[tuple[str, str], int] = field(default_factory=dict)  # links to a class's method
    links: dict[tuple[str, str], int] = field(default_factory=dict)  # a method, or "" if unknown, and a path
    routes: dict[str, int] = field(default_factory=dict)  # the paths that it answers itself

    def link(self, method: str, url: str, line: int) -> None:
        """Only a path from the root says where it leads."""
        path = re.sub(rf"^(~|{HOLE}+)|\n|[?#].*", "", re.sub(rf"({HOLE}\n*)+", HOLE, url.strip()))
        if path.startswith("/") and not path.startswith("//") and path != f"/{HOLE}":
            self.links.setdefault((method, path), line)

    def link_element(self, attributes: dict[str, str], line: int) -> None:
        for name, url in attributes.items():
            method = _METHODS.get(name.removeprefix("data-"), "" if name.endswith("url") else None)
            if name == "action":
                method = attributes.get("method", "get").upper()
            if method is not None:
                self.link(method if method.isalpha() else "", url, line)

    def link_fetches(self, markup: str, first_line: int = 1) -> None:
        for call in _FETCH.finditer(markup):
            url = re.sub(r"\$\{[^}]*\}", HOLE, call[2]) + (HOLE if call[3] else "")
            self.link((call[4] or "").upper(), url, first_line + markup.count("\n", 0, call.start()))

    def link_markup(self, markup: str) -> None:
        """For the text that is left when the template's own syntax is replaced by `blank`."""
        for _, attributes, line in elements(markup):
            self.link_element(attributes, line)
        self.link_fetches(markup)


def blank(text: str) -> str:
    return HOLE + "\n" * text.count("\n")


def line_finder(text: str) -> Callable[[int], int]:
    starts = [0, *(found.end() for found in re.finditer("\n", text))]
    return lambda offset: bisect(starts, offset)


def elements(markup: str) -> Iterator[tuple[str, dict[str, str], int]]:
    """The name, attributes and line of each start tag, in their own letter case."""
    line_at = line_finder(markup)
    for tag in _TAG.finditer(markup):
        attributes = {name: one or other for name, one, other in _ATTRIBUTE.findall(tag[2])}
        yield tag[1], attributes, line_at(tag.start())


def tokens_of(expression: str) -> list[str]:
    return _TOKEN.findall(expression)


def is_string(token: str) -> bool:
    return len(token) > 1 and token[0] in "\"'"


def chains_in(tokens: Sequence[str]) -> list[tuple[int, Chain]]:
    """Each chain, such as `a.b(c)[0].d`, with the position of its first token."""
    found: list[tuple[int, list[str]]] = []
    outer: list[list[str] | None] = []  # the chains that brackets have interrupted
    chain: list[str] | None = None
    for at, token in enumerate(tokens):
        is_member = at > 0 and tokens[at - 1] == "."
        if token.isidentifier() and is_member and chain is not None:
            chain.append(token)
        elif token.isidentifier():
            chain = [UNKNOWN, token] if is_member else [token]
            found.append((at, chain))
        elif token in ("(", "["):
            outer.append(chain)
            chain = None
        elif token in (")", "]"):
            chain = outer.pop() if outer else None
        elif not (token in (".", "?", "!") or is_member):
            chain = None
    return [(at, tuple(chain)) for at, chain in found]
