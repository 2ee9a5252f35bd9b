"""Reads Razor's views and Blazor's components. No grammar for them is published as a wheel."""

import re
from collections.abc import Iterator
from typing import Final

from codeintel.resources.findings import HOLE
from codeintel.resources.templates.findings import SCOPE, SELF, UNKNOWN, UnreadableError
from codeintel.resources.templates.outline import (
    STRING,
    Outline,
    blank,
    chains_in,
    elements,
    line_finder,
    tokens_of,
)

_DIRECTIVE: Final = re.compile(
    r"(?m)^[ \t\ufeff]*@(page|model|inject|inherits|implements|layout|using(?!\s*\()|namespace|attribute"
    r"|typeparam|rendermode|\w+TagHelper)(?!\S)(.*)"
)
_VOID: Final = re.compile(r"area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
_IN_MARKUP: Final = re.compile(
    r'@@|(?<=\w)@(?!\()|@[\w:-]+="'
    r"|(?P<block>@(?=(?:if|for|foreach|while|switch|using|lock|try|do|code|functions)\b|\{))"
    r"|(?P<expression>@(?:await\s+)?(?=[\w(]))"
    r"|(?P<start><[a-zA-Z][\w:.-]*)|(?P<end></[\w:.-]+>|\n)|(?P<close>/>|(?<!=)>)"
)
_LITERAL: Final = rf'"""[\s\S]*?"""|@\$?"(?:""|[^"])*"|\$"(?:\\.|\{{[^{{}}\n]*\}}|[^"\\\n])*"|{STRING}'
_COMMENT: Final = r"//.*|/\*[\s\S]*?\*/"
_IN_CODE: Final = re.compile(rf"{_LITERAL}|{_COMMENT}|[{{}}(]|@:|(?<=[\n{{}};:>@])[ \t]*<[a-zA-Z][\w:.-]*")
_BRACKET: Final = re.compile(rf"{_LITERAL}|[()\[\]]")
_STEP: Final = re.compile(r"[?!]?(?:\.\w+|(?=[(\[]))")
_CONTINUED: Final = re.compile(r"\s*(else(?=\s*(if|\{))|catch(?=\s*[({])|finally(?=\s*\{))")
_DECLARED: Final = re.compile(r"\b([A-Z][\w.]*(?:<[\w.,?<> ]+>)?)[?\[\]]*\s+(\w+)\s*(?:[=;,){]|in\b|$)")
_PARTIAL: Final = re.compile(r"\b(?:(?:Render)?Partial(?:Async)?\(|Layout\s*=(?!=))\s*(?!null)([^,;)]+)")
_ACTION: Final = re.compile(r'\b(?:Url\.Action\(|BeginForm\(|ActionLink\("[^"]*",)\s*"(\w+)"(?:,\s*"(\w+)")?')


def read_razor(text: str) -> Outline:
    """A component is an include of `<Name>`."""
    outline = Outline()
    text = re.sub(r"(?s)@\*.*?\*@", lambda comment: "\n" * comment[0].count("\n"), text)
    line_at = line_finder(text)
    for directive in _DIRECTIVE.finditer(text):
        _add_directive(outline, directive[1], directive[2].strip(" \t;\r"), line_at(directive.start()))
    text = _DIRECTIVE.sub(lambda directive: " " * len(directive[0]), text)
    markup, last = [], 0
    for start, end in _code_in(text):
        markup += [text[last:start], blank(text[start:end])]
        last = end
        _add_code(outline, text[start:end], line_at(start))
    page = "".join([*markup, text[last:]])
    outline.link_markup(page)
    for element in elements(page):
        _add_element(outline, *element)
    return outline


def _code_in(text: str) -> Iterator[tuple[int, int]]:
    """The spans that are C#, which holds markup and is held by it."""
    # Code is open under "{", and under "@" until its block begins. Markup is open under what will end it.
    opened = [""]
    at, start, tag = 0, 0, ""
    while found := (_IN_CODE if opened[-1] in ("{", "@") else _IN_MARKUP).search(text, at):
        at, token, top = found.end(), found[0].lstrip(" \t"), opened[-1]
        if found.re is _IN_CODE:
            if token == "(" and top == "@":
                at = _after_brackets(text, found.start())
            elif token == "{":
                opened[-1:] = ["{"] if top == "@" else [top, "{"]
            elif token == "}":
                opened.pop()
                if opened[-1] != "{" and _CONTINUED.match(text, at):
                    opened.append("@")
            elif token == "@:" or token[0] == "<":
                opened.append("\n" if token == "@:" else f"</{(tag := token[1:])}>")
            if opened[-1] not in ("{", "@"):
                yield start, at if token == "}" else found.start()
            continue
        if found["block"]:
            opened.append("@")
        elif found["expression"]:
            at = _after_expression(text, at)
            yield found.start(), at
        elif found["start"]:
            if f"</{(tag := token[1:])}>" == top:
                opened.append(top)
        elif found["close"]:
            if f"</{tag}>" == top and (token == "/>" or _VOID.fullmatch(tag)):
                opened.pop()
            tag = ""
        elif token == top:
            opened.pop()
        start = found.start() if found["block"] else at
    if opened != [""]:
        raise UnreadableError("a block of code does not end")


def _after_expression(text: str, at: int) -> int:
    if text[at] == "(":
        return _after_brackets(text, at)
    while text[at : at + 1].isalnum() or text[at : at + 1] == "_":
        at += 1
    while step := _STEP.match(text, at):
        at = step.end() if "." in step[0] else _after_brackets(text, step.end())
    return at


def _after_brackets(text: str, at: int) -> int:
    depth = 0
    for found in _BRACKET.finditer(text, at):
        depth += (found[0] in "([") - (found[0] in ")]")
        if not depth:
            return found.end()
    raise UnreadableError("a bracket is not closed")


def _add_directive(outline: Outline, name: str, value: str, line: int) -> None:
    if name == "page":
        outline.routes.setdefault(value.strip('"'), line)
    elif name in ("using", "namespace", "model", "inject"):
        outline.namespaces += [value] if name in ("using", "namespace") else re.findall(r"([\w.]+)\.", value)
    elif name == "layout":
        outline.includes.setdefault(f"<{value.rpartition('.')[2]}>", line)
    if name in ("model", "inherits", "inject"):
        _add_code(outline, f"{value} {'' if name == 'inject' else name.title()};", line)
        outline.types |= {(SELF, type_) for variable, type_ in outline.types if variable == "Inherits"}
    elif name in ("implements", "layout", "attribute"):
        _add_code(outline, value, line)


def _add_code(outline: Outline, code: str, line: int) -> None:
    line_at = line_finder(code)
    for partial in _PARTIAL.finditer(code):
        pieces = [each[1:-1] if each[0] == '"' else HOLE for each in re.findall(r'"[^"]*"|\w+', partial[1])]
        name = re.sub(rf"(\{{.*?\}}|{HOLE})+", HOLE, "".join(pieces))
        outline.includes.setdefault(name, line + line_at(partial.start()) - 1)
    for action in _ACTION.finditer(code):
        outline.actions.setdefault((action[2] or "", action[1]), line + line_at(action.start()) - 1)
    for call in re.finditer(r'Component\.InvokeAsync\(\s*"(\w+)"', code):
        outline.reads.setdefault((f"{call[1]}ViewComponent", "InvokeAsync"), line + line_at(call.start()) - 1)
    tokens: list[str] = []
    lines: list[int] = []
    for offset, text in enumerate(re.sub(f"{_LITERAL}|{_COMMENT}", _interpolated, code).split("\n")):
        tokens += tokens_of(text)
        lines += [line + offset] * (len(tokens) - len(lines))
        for type_, variable in _DECLARED.findall(text):
            outline.types |= {(variable, each) for each in re.findall(r"\w+(?![\w.])", type_)}
        for component in re.findall(r"\btypeof\((?:\w+\.)*(\w+)\)", text):
            outline.includes.setdefault(f"<{component}>", line + offset)
    for at, chain in chains_in(tokens):
        outline.reads.setdefault(
            (SCOPE, *chain[chain[0] == "this" :]) if chain[0] != UNKNOWN else chain, lines[at]
        )
        before = [each for each in tokens[max(at - 4, 0) : at] if each not in ("await", "new")][-3:]
        if len(before) == 3 and before[0] == "var" and before[2] in ("=", "in"):
            outline.bindings.add((before[1], (SCOPE, *chain)))


def _interpolated(literal: re.Match[str]) -> str:
    """What of a string or a comment is code."""
    holes = re.findall(r"\{([^{}\n]*)\}", literal[0]) if literal[0].lstrip("@")[0] == "$" else []
    return f"0({','.join(holes)})" + "\n" * literal[0].count("\n")


def _add_element(outline: Outline, tag: str, attributes: dict[str, str], line: int) -> None:
    if is_component := tag[0].isupper():
        outline.includes.setdefault(f"<{tag.rpartition('.')[2]}>", line)
        outline.reads.setdefault((SCOPE, *tag.split(".")), line)
    elif tag == "partial" and "name" in attributes:
        into = outline.optional if {"optional", "fallback-name"} & attributes.keys() else outline.includes
        into.setdefault(attributes["name"], line)
    elif tag.startswith("vc:"):
        outline.reads.setdefault((f"{tag[3:].title().replace('-', '')}ViewComponent", "InvokeAsync"), line)
    if action := attributes.get("asp-action"):
        outline.actions.setdefault((attributes.get("asp-controller", ""), action), line)
    if page := attributes.get("asp-page"):
        outline.link("", page, line)
    for name, value in attributes.items():
        if name in ("asp-for", "asp-validation-for") or (tag, name) == ("partial", "for"):
            _add_code(outline, f"Model.{value}" if HOLE not in value else "", line)
        elif name[0] == "@" or name in ("model", "asp-items"):
            _add_code(outline, value, line)
        elif is_component and name[0].isupper():
            outline.reads.setdefault((SCOPE, tag.rpartition(".")[2], name), line)
            if "=>" in value or not re.search(r"[ -]", value):  # more likely an expression than a text
                _add_code(outline, value, line)
