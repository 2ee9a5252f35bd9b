"""Reads Jinja's templates and Django's, which differ little once they are split into tags."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, takewhile
from typing import Final, NamedTuple

from codeintel.resources.findings import HOLE
from codeintel.resources.templates.findings import UNKNOWN, UnreadableError
from codeintel.resources.templates.outline import (
    Outline,
    blank,
    chains_in,
    is_string,
    tokens_of,
)

# Django's own lexer is this pattern, less the blocks whose content is no template.
_DJANGO_TAG: Final = re.compile(
    r"(\{%\s*(?:comment|verbatim)\b(?s:.*?)(?:\{%\s*end(?:comment|verbatim)\b.*?%\}|\Z)"
    r"|\{%.*?%\}|\{\{.*?\}\}|\{#.*?#\})"
)
_INCLUDING: Final = ("extends", "include", "import", "from")
_AFTER_NAME: Final = ("with", "without", "only", "ignore", "import", "as")
_WITHOUT_EXPRESSIONS: Final = ("block", "comment", "verbatim", "autoescape", "templatetag")
_KEYWORDS: Final = {"and", "or", "not", "in", "is", "if", "else", "context", "missing", *_AFTER_NAME}


class _Tag(NamedTuple):
    name: str  # empty for `{{ }}`
    tokens: list[str]
    line: int


def read_django(text: str) -> Outline:
    tags, markup, line = [], [], 1
    for at, piece in enumerate(_DJANGO_TAG.split(text)):
        markup.append(blank(piece) if at % 2 else piece)
        if at % 2 and piece[1] != "#" and (tokens := tokens_of(piece[2:-2])):
            tags.append(_Tag(tokens.pop(0) if piece[1] == "%" else "", tokens, line))
        line += piece.count("\n")
    return _outline(tags, "".join(markup))


def read_jinja(text: str) -> Outline:
    from jinja2 import Environment, TemplateSyntaxError

    tags: list[_Tag] = []
    markup: list[str] = []
    lines = 1
    try:
        for line, kind, value in Environment().lex(text):
            if kind in ("data", "block_begin", "variable_begin"):
                piece = "\n" * (line - lines) + (value if kind == "data" else HOLE)
                markup.append(piece)
                lines += piece.count("\n")
            if kind in ("block_begin", "variable_begin"):
                tags.append(_Tag("", [] if kind == "block_begin" else [""], line))
            elif kind in ("name", "string", "operator", "integer", "float"):
                tags[-1].tokens.append(value)
    except TemplateSyntaxError as error:
        raise UnreadableError(f"line {error.lineno}: {error.message}") from error
    return _outline((_Tag(each[0], each[1:], line) for _, each, line in tags if each), "".join(markup))


def _outline(tags: Iterable[_Tag], markup: str) -> Outline:
    outline = Outline()
    outline.link_markup(markup)
    for tag in tags:
        name, tokens, line = tag
        if name == "load":
            names = tokens[tokens.index("from") + 1 :] if "from" in tokens else tokens
            outline.functions |= {
                f"library {each}": line for each in " ".join(names).replace(" . ", ".").split()
            }
        elif not name.startswith("end") and name not in _WITHOUT_EXPRESSIONS:
            _add_names(outline, tag)
            _add_expressions(outline, tag._replace(tokens=["|", *tokens]) if name == "filter" else tag)
    return outline


def _add_names(outline: Outline, tag: _Tag) -> None:
    name, tokens, line = tag
    if name in _INCLUDING:
        expression = list(takewhile(lambda token: token not in _AFTER_NAME, tokens))
        into = outline.optional if "ignore" in tokens or "[" in expression[:1] else outline.includes
        for text in _texts(expression):
            into.setdefault(text.partition("#")[0], line)
    elif name == "url" and tokens and is_string(tokens[0]) and tokens[1:2] != ["|"]:
        outline.route_names.setdefault(tokens[0][1:-1], line)
    elif name:
        outline.functions.setdefault(f"tag {name}", line)
    # A tag or a macro of the application's own may be handed a template.
    for text in (token[1:-1] for token in tokens if is_string(token) and name != "static"):
        if re.fullmatch(r"\w[\w/.-]*\.(html|jinja2?|j2|txt)", text) and text not in outline.includes:
            outline.optional.setdefault(text, line)


def _texts(tokens: list[str]) -> Iterator[str]:
    """The strings that an expression may be: `"a/" ~ b`, `"a/"|add:b`, `b|default:"a"`, `a if b else c`."""
    kept, is_condition = [], False
    for token in tokens:
        is_condition = token == "if" or (is_condition and token != "else")
        if not is_condition and token not in ("add", "[", "]"):
            kept.append(token)
    for is_between, group in groupby(kept, lambda token: token in (",", "else", "default", "or")):
        parts = [
            each[1:-1] if is_string(each) else HOLE
            for each in group
            if is_string(each) or each.isidentifier()
        ]
        if parts and not is_between:
            yield re.sub(rf"({HOLE}|%s|\{{\}})+", HOLE, "".join(parts))


def _add_expressions(outline: Outline, tag: _Tag) -> None:
    name, tokens, line = tag
    padded = [*tokens, "", "", "", ""]
    declared = tokens.index("in") if name == "for" and "in" in tokens else 0
    first = None
    for at, chain in chains_in(tokens):
        before = padded[at - 2] if padded[at - 1] == "not" else padded[at - 1]
        if at < declared or chain[0] in _KEYWORDS or padded[at + 1] == "=":
            continue
        if before in ("|", "is"):
            outline.functions.setdefault(f"{'filter' if before == '|' else 'test'} {chain[0]}", line)
            chain = (UNKNOWN, *chain[1:])
        elif before == "as":
            if first and name in ("with", "regroup"):
                outline.bindings.add((chain[0], first))
            continue
        elif before == "=":
            outline.bindings.add((padded[at - 2], chain))
        if padded[at + 1] == "(" and chain[0] != UNKNOWN:
            outline.functions.setdefault(f"function {chain[0]}", line)
        first = first or chain
        if chain != (UNKNOWN,):
            outline.reads.setdefault(chain, line)
    outline.bindings |= {(each, first) for each in tokens[:declared] if first and each.isidentifier()}
    for at in (at for at, token in enumerate(tokens) if token in ("url_for", "url_path_for", "url")):
        if padded[at + 1] == "(" and is_string(padded[at + 2]) and padded[at + 3] in (",", ")"):
            outline.route_names.setdefault(padded[at + 2][1:-1], line)
