"""The PHP in a Blade template."""

import re

from codeintel.languages.parsing import blank

EXTENSION = ".blade.php"
_PIECE = re.compile(
    rb"\{\{--.*?--\}\}|@verbatim\b.*?@endverbatim|@\{\{.*?\}\}|@\{!!|@@\w+"
    rb"|\{!!(?P<raw>.+?)!!\}|\{\{\{(?P<escaped>.+?)\}\}\}|\{\{(?P<echoed>.+?)\}\}"
    rb"|@php\b(?![ \t]*\()(?P<block>.*?)@endphp|<\?(?:php\b|=)(?P<tag>.*?)(?:\?>|\Z)"
    rb"|\B@(?P<directive>\w+)[ \t]*\("
    rb"|(?P<component><(?:x[-:]|\w+:)[\w.:-]+)",
    re.DOTALL,
)
_BRACKET_OR_STRING = re.compile(rb"""[()]|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""", re.DOTALL)
_ATTRIBUTE = re.compile(rb"""\s+(:?)([^\s=>"']+)(?:=(?:"([^"]*)"|'([^']*)'))?""")
_TRAILING_COMMENT = re.compile(rb"""(?:^|(?<=\s))(?://|#)[^\n"']*\Z""")
_CSS_RULES = (b"media", b"supports", b"container", b"scope")
_LOOPS = {b"foreach": b"foreach", b"forelse": b"foreach", b"for": b"for"}


def embedded_code(template: bytes) -> bytes:
    """The template as bare PHP in which offsets and lines stay. `@if(x)` becomes a call, `;_f(x)`."""
    code, at = bytearray(blank(template)), 0

    def keep(start: int, end: int) -> None:
        statement = _TRAILING_COMMENT.sub(b"", template[start:end])
        code[start - 1 : start + len(statement)] = b";" + statement

    while piece := _PIECE.search(template, at):
        at, kind = piece.end(), piece.lastgroup
        if kind == "component":
            while attribute := _ATTRIBUTE.match(template, at):
                at, value = attribute.end(), attribute.lastindex or 0
                if attribute[1] and not attribute[2].startswith(b":") and (attribute[3] or attribute[4]):
                    keep(*attribute.span(value))
            at = piece.end()  # its other attributes may hold echoes and directives
        elif kind == "directive":
            if piece[kind] not in _CSS_RULES and (end := _closing(template, at)):
                call = _directive(piece[kind], template[piece.end(kind) : end])
                code[piece.start() : end], at = call, end
        elif kind:
            keep(*piece.span(kind))
    return bytes(code) + b"\n;"


def _closing(template: bytes, start: int) -> int:
    """The end of the brackets that opened just before `start`; 0 if they never close."""
    depth = 1
    for found in _BRACKET_OR_STRING.finditer(template, start):
        depth += (found[0] == b"(") - (found[0] == b")")
        if not depth:
            return found.end()
    return 0


def _directive(name: bytes, arguments: bytes) -> bytes:
    if name == b"use" and b"\n" not in arguments:
        imported = arguments.strip(b" \t()").translate(None, b"'\"")
        imported = imported if b"{" in imported else re.sub(rb" *, *", b" as ", imported)
        return (b";use " + imported).ljust(len(b"@use" + arguments))[: len(b"@use" + arguments)]
    return b";" + _LOOPS.get(name, directive_function(name.decode()).encode()) + arguments


def directive_function(name: str) -> str:
    """A name of the same length that is neither a keyword nor a function of the project."""
    return f"_{name[1:]}"
