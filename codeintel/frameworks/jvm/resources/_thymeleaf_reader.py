"""Reads Thymeleaf's templates: HTML whose `th:` attributes hold expressions."""

import re
from html.parser import HTMLParser
from typing import Final

from codeintel.languages.words import words
from codeintel.resources.findings import HOLE
from codeintel.resources.templates.findings import UNKNOWN, Chain, UnreadableError
from codeintel.resources.templates.outline import Outline, chains_in, tokens_of

_PREFIX: Final = re.compile(r"(?:data-)?(?:th|layout|sec)[:-]")
_INCLUDING: Final = ("insert", "replace", "include", "substituteby", "decorate", "decorator")
_BRACED: Final = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*+)\}"
_EXPRESSION: Final = re.compile(rf"(?:(\w+)(?:\s*,\s*\w+)?\s*[:=]\s*)?([$*]){_BRACED}")
_COMPUTED: Final = re.compile(rf"__.*?__|[$*#]{_BRACED}|{_BRACED}")
_OPERATORS: Final = words("and or not gt lt ge le eq ne div mod null true false new instanceof T")
# A parser's comment is left out, and a prototype's comment is markup.
_COMMENT: Final = re.compile(r"<!--/\*/|/\*/-->|<!--/\*.*?\*/-->", re.DOTALL)


def read_thymeleaf(text: str) -> Outline:
    reader = _Reader()
    try:
        reader.feed(_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text))
        reader.close()
    except AssertionError as error:  # how the parser refuses a malformed declaration
        raise UnreadableError(str(error)) from error
    return reader.outline


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.outline = Outline()
        self._open: list[tuple[str, Chain]] = [("", (UNKNOWN,))]  # each element, with what `*{}` selects from

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        line = self.getpos()[0]
        plain = {name: value or "" for name, value in attrs}
        own = {name[found.end() :]: plain[name] for name in plain if (found := _PREFIX.match(name))}
        selected = self._add_expressions(own.pop("object", ""), line)
        self._open.append((tag, selected or self._open[-1][1]))
        for name, value in own.items():
            self._add_expressions(value, line, binds=name in ("each", "with"))
            fragments = re.findall(r"~\{([^:(}]*)", re.sub(r"\$\{[^}]*\}", HOLE, value))
            if name in _INCLUDING and not fragments and not value.startswith("$"):
                fragments = re.findall(r"^[^:(]*", value)
            for fragment in filter(None, map(_text, fragments)):
                if fragment != "this":
                    self.outline.includes.setdefault(fragment, line)
            link = re.fullmatch(rf"\s*@(?!\{{__){_BRACED}\s*", value)  # or it may be relative
            plain[name] = _text(link[1]).partition("(")[0] if link else HOLE
        self.outline.link_element(plain, line)

    def handle_endtag(self, tag: str) -> None:
        if any(name == tag for name, _ in self._open):
            while self._open.pop()[0] != tag:
                pass

    def handle_data(self, data: str) -> None:
        line = self.getpos()[0]
        for inlined in re.finditer(r"\[[\[(]([$*#@|].*?)[\])]\]", data):
            self._add_expressions(inlined[1], line + data.count("\n", 0, inlined.start()))
        self.outline.link_fetches(data, line)

    def _add_expressions(self, text: str, line: int, *, binds: bool = False) -> Chain | None:
        """Returns the first chain."""
        first = None
        for variable, sign, expression in _EXPRESSION.findall(text):
            for preprocessed in re.findall(r"__(.*?)__", expression):
                self._add_expressions(preprocessed, line)
            tokens = tokens_of(re.sub(r"__.*?__", "0", expression))
            for at, chain in chains_in(tokens):
                if chain[0] in _OPERATORS:
                    chain = (UNKNOWN, *chain[1:])
                elif at and tokens[at - 1] in "#@":  # a utility or a bean
                    chain = chain if tokens[at - 1] == "@" else (UNKNOWN, *chain[2:])
                elif sign == "*":
                    chain = (*self._open[-1][1], *chain)
                if chain != (UNKNOWN,):
                    self.outline.reads.setdefault(chain, line)
                    first = first or chain
                    if binds and variable:
                        self.outline.bindings.add((variable, chain))
                        variable = ""
        return first


def _text(expression: str) -> str:
    """What is spelled out in `|a/${b}|`, `'a/' + ${b}` or `a/__${b}__`."""
    return re.sub(r"\s*\+\s*|['|]", "", _COMPUTED.sub(HOLE, expression)).strip()
