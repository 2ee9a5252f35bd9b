"""What a definition says before its body, as words. The facts hold only the types that linking needs."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Final, NamedTuple

from codeintel.languages.api import ApiRules
from codeintel.model.facts import Definition, Mode
from codeintel_graphstore.model import Flag, Kind

Words = tuple[str, ...]

CALL: Final = "<call>"  # the name of an interface's call signatures
_WORD: Final = r"""(?sx) (?P<comment>/\*.*?\*/|%s) | \"\"\".*?\"\"\" | "(?:\\.|[^"\\])*" | %s | `[^`]*`
    | =>|->|<-|::|\.\.\.|[<>=!]=(?!>)|\#\[ | [\w$]+ | \n | \S"""
_IDLE_BREAK: Final = r"\n\s*(?=[|&?:{]|=>|extends\b)"  # the declaration goes on after it
_QUOTED: Final = r"'(?:\\.|[^'\\\n])*'"
_LIFETIME: Final = r"'(?:\\.|[^'\\])' | '\w+"
_OPENERS: Final = frozenset(("(", "[", "{", "<", "#["))
_CLOSERS: Final = frozenset(")]}>")
# A brace or a line break after one of these is still part of a type.
_CONTINUING: Final = frozenset((":", "|", "&", ",", "=>", "=", "?", "extends", "is", "interface", "struct"))
_CONTINUED_BY: Final = frozenset(("|", "&", "?", ":", "=>", ";", ",", *_CLOSERS))
_NEEDLESS_SPACE: Final = r"""(?x) [ ](?=[,;.)\]>?:]) | (?<=[\w\]])[ ](?=[(\[<]) | (?<=::)[ ]
    | (?<=[.(\[<*&])(?<![\w}>][ ]&)[ ] | (?<=\])[ ](?=\w)(?!extends)"""
_BASIC_TYPES: Final = frozenset(("int", "char", "long", "short", "double", "float", "unsigned", "const"))


class Parameter(NamedTuple):
    name: str
    mode: int
    type: Words = ()
    default: Words = ()


class Declaration(NamedTuple):
    words: Words = ()  # the whole heading, less its annotations
    annotations: Words = ()
    modifiers: frozenset[str] = frozenset()  # with the names of its annotations
    parameters: tuple[Parameter, ...] | None = None  # None if it is no function
    type: Words = ()  # what it returns, holds or stands for
    # The bounds on its type parameters, and the exceptions that it declares.
    demands: frozenset[str] = frozenset()
    receiver: Words = ()


def declarations(definition: Definition, source: bytes, rules: ApiRules) -> list[Declaration]:
    """Several, if overloads share one definition."""
    text = source[definition.start_byte : definition.end_byte].decode(errors="replace")
    words = words_in(text, rules)
    found = [_read(definition, words, rules)]
    sign = "(" if definition.name == CALL else definition.name
    while rules.is_structural and found[-1].parameters is not None and sign in found[-1].words:
        if sign not in (following := _read(definition, words, rules)).words:
            break
        found.append(following)
    # Callers don't see the signature of the overloads' one body.
    return found[:-1] if len(found) > 1 and text.endswith("}") else found


def split(words: Sequence[str], *separators: str) -> list[Words]:
    """At those that lie outside all brackets."""
    parts: list[list[str]] = [[]]
    depth = 0
    for word in words:
        depth = max(depth + (word in _OPENERS) - (word in _CLOSERS), 0)
        if not depth and word in separators:
            parts.append([])
        else:
            parts[-1].append(word)
    return [tuple(part) for part in parts]


def spelled(words: Iterable[str]) -> str:
    return re.sub(_NEEDLESS_SPACE, "", " ".join(words))


def words_in(text: str, rules: ApiRules) -> Iterator[str]:
    comment = r"\#[^\n]*" if rules.type_place == "none" else r"//[^\n]*"
    comment += f"|{_IDLE_BREAK}" * rules.is_structural
    pattern = _WORD % (comment, _LIFETIME if rules.has_lifetimes else _QUOTED)
    return (found[0] for found in re.finditer(pattern, text) if not found["comment"])


def _heading(words: Iterator[str], definition: Definition, rules: ApiRules) -> list[str]:
    """Takes the words up to the body. Of a value or a type, it takes all."""
    heading: list[str] = []
    depth, is_named, has_list, starts_line = 0, False, False, False
    has_body = definition.kind in (*Kind.CALLABLE, Kind.CLASS)
    for word in words:
        last = heading[-1] if heading else ""
        if not depth and is_named and has_body:
            ends_line = word in ("\n", ":") and last not in _CONTINUING and rules.type_place == "none"
            is_type = last in ("interface", "struct") or (rules.is_structural and last in _CONTINUING)
            is_arrow = word in ("=>", "=") and (has_list or rules.type_place == "before")
            # Without semicolons, an overload ends where the next line begins.
            ends_line |= rules.is_structural and has_list and word == "\n" and last not in _CONTINUING
            if word == ";" or ends_line or is_arrow or (word == "{" and not is_type):
                heading += ["{"] if word in ("{", "=>", "=") else []
                break
        if word != "\n":
            # A line break can part the members of an object type.
            is_parted = starts_line and depth and definition.kind == Kind.TYPE and word not in _CONTINUED_BY
            heading += [";", word] if is_parted and last not in {";", *_CONTINUING, *_OPENERS} else [word]
        starts_line = word == "\n"
        is_bracket = word not in "<>" or (last != "operator" and rules.type_place != "none")
        depth = max(depth + is_bracket * ((word in _OPENERS) - (word in _CLOSERS)), 0)
        is_named |= not depth and (word == definition.name or not definition.name.isidentifier())
        has_list |= is_named and not depth and word == ")"
    return heading


def end_of_group(words: Sequence[str], start: int) -> int:
    depth = 0
    for at in range(start, len(words)):
        if words[at] not in "<>" or words[start] == "<":
            depth += (words[at] in _OPENERS) - (words[at] in _CLOSERS)
        if depth <= 0:
            return at + 1
    return len(words)


def _without_annotations(words: list[str], rules: ApiRules) -> tuple[list[str], list[str]]:
    """The other words, and those of the annotations."""
    plain: list[str] = []
    notes: list[str] = []
    at = 0
    while at < len(words):
        word, end = words[at], at + 1
        starts_item = not plain or plain[-1] in ("(", ",")
        if word == "#[" or (word == "[" and starts_item and rules.type_place == "before"):
            end = end_of_group(words, at)
        elif word == "@" and words[end : end + 1] != ["interface"]:
            end += 1
            while words[end : end + 1] in (["."], [":"]):
                end += 2
            end = end_of_group(words, end) if words[end : end + 1] == ["("] else end
        else:
            plain.append(word)
            at = end
            continue
        notes += words[at:end]
        at = end
    return plain, notes


def _read(definition: Definition, source: Iterator[str], rules: ApiRules) -> Declaration:
    words, notes = _without_annotations(_heading(source, definition, rules), rules)
    has_body = words[-1:] == ["{"]
    words, at = words[: -1 if has_body else None], 0
    while at < len(words) and words[at] != definition.name:
        at = end_of_group(words, at)
    if at == len(words):  # an operator, or a call signature
        at = words.index("(") - 1 if "(" in words else -1
    before, after = words[: max(at, 0)], words[at + 1 :]
    modifiers = frozenset([*before, *notes, *(word for word in after[:1] + after[-1:] if word == "final")])
    if has_body and rules.is_structural:
        deque(source, maxlen=0)  # no overload follows the body
    if definition.kind == Kind.CLASS:
        underlying = (
            after if rules.type_place == "after" and {"struct", "interface"}.isdisjoint(after) else ()
        )
        if "struct" in before and after[:2] == ["(", "pub"]:  # its fields have no names
            underlying = after
        return Declaration(tuple(words), tuple(notes), modifiers, None, tuple(underlying))
    if definition.kind not in Kind.CALLABLE or (definition.flags & Flag.PROPERTY and "(" not in after[:1]):
        if definition.flags & Flag.PROPERTY and re.search(
            r"(?<!private )(?<!internal )set", " ".join(source)
        ):
            modifiers |= {"set"}
        if {("private", "set"), ("internal", "set")}.intersection(pairwise(after)):
            modifiers -= {"var"}
        return Declaration(
            tuple(words), tuple(notes), modifiers, None, _held(definition, before, after, rules)
        )
    return _function(definition, before, after, rules)._replace(
        words=tuple(words), annotations=tuple(notes), modifiers=modifiers
    )


def _type(words: Iterable[str], rules: ApiRules) -> Words:
    return tuple(word for word in words if word not in rules.modifiers)


def _held(definition: Definition, before: list[str], after: list[str], rules: ApiRules) -> Words:
    declared, *value = split(split(after, ";")[0], "=")
    if definition.kind == Kind.TYPE:
        is_typedef = "typedef" in before and "{" not in before
        return value[-1] if value else _type(before, rules) if is_typedef else ()
    if rules.type_place == "before":
        return (
            _type((word for word in before if word != "$"), rules) if "," not in split(before, "<")[0] else ()
        )
    if rules.type_place == "after":
        while declared[:1] == (",",):
            declared = declared[2:]
        return tuple(word for word in declared if word[0] not in '`"')
    if declared[:1] in (("(",), ("{",)):  # an enum's variant with fields
        return declared
    typed = split(declared, ":")
    return (
        split(typed[1], "by", "get", "private")[0] if len(typed) > 1 and rules.type_place == "colon" else ()
    )


def _function(definition: Definition, before: list[str], after: list[str], rules: ApiRules) -> Declaration:
    start = 0
    while start < len(after) and after[start] != "(":
        start = end_of_group(after, start)
    end = end_of_group(after, start)
    parts = [part for part in split(after[start + 1 : end - 1], ",") if part and part != ("void",)]
    if rules.type_place == "none" or definition.kind == Kind.MACRO:
        defaults = {part[0]: split(part, "=")[1:] for part in parts}
        listed = [
            Parameter(n, mode, (), sum(defaults.get(n, []), ())) for n, mode, _ in definition.parameters
        ]
        return Declaration(parameters=tuple(listed))
    receiver: Words = ()
    if rules.type_place == "after" and "(" in before:
        receiver = ("*",) if "*" in before else ()
    elif parts and rules.type_place == "colon" and {"self", "this"}.intersection(split(parts[0], ":")[0]):
        receiver = tuple(word for word in parts.pop(0) if word in ("&", "mut", "self"))
        receiver = receiver if "&" in receiver else receiver[-1:]
    result, *clauses = split(after[end:], "where", "throws")
    if rules.type_place == "before" and not (result[:1] == (":",) and "function" in before):
        result = _type(
            before[end_of_group(before, before.index("<")) :] if _leads(before, rules) else before, rules
        )
    elif rules.type_place == "after":
        listed_results = split(result[1:-1], ",") if result[:1] == ("(",) else [result]
        result = tuple(w for each in _go_parameters(listed_results) for w in (*each.type, ","))[:-1]
    else:
        result = result[1:]
    bounds = [part[1:] for part in split(after[1 : start - 1] if after[:1] in (["<"], ["["]) else [], ",")]
    named = (word for part in (*bounds, *clauses) for word in split(part, "=")[0])
    demands = {word for word in named if word[0].isupper() or word == "comparable"}
    parameters = (
        _go_parameters(parts) if rules.type_place == "after" else [_parameter(p, rules) for p in parts]
    )
    if "fun" in before and before[-1] == ".":  # what a Kotlin function extends is its first argument
        extended = before[before.index("fun") + 1 : -1]
        own = end_of_group(extended, 0) if extended[:1] == ["<"] else 0
        parameters.insert(0, Parameter("this", Mode.POSITIONAL_ONLY, tuple(extended[own:])))
    if definition.flags & Flag.CONSTRUCTOR:
        result = ()
    demands -= set(definition.type_parameters)
    return Declaration((), (), frozenset(), tuple(parameters), result, frozenset(demands), receiver)


def _leads(before: list[str], rules: ApiRules) -> bool:
    """Whether type parameters stand before the result's type, as in `static <T> T first()`."""
    return "<" in before and _type(before[: before.index("<")], rules) in ((), ("template",))


def _parameter(part: Words, rules: ApiRules) -> Parameter:
    declared, *default = split(part, "=")
    mode = Mode.OPTIONAL if default else 0
    mode |= Mode.REST if {"...", "vararg", "params"}.intersection(split(declared, ":")[0]) else 0
    if rules.type_place == "colon":
        pattern, *typed = split(declared, ":")
        mode |= Mode.OPTIONAL if pattern[-1:] == ("?",) else 0
        name = next((word for word in reversed(pattern) if word != "?"), "")
        written = declared[len(pattern) + 1 :] if typed else ()
    else:
        written = _type((word for word in declared if word != "..."), rules)
        at = written.index("[") - 1 if written[-1:] == ("]",) else len(written) - 1
        name = written[at] if written else ""
        if name.startswith("$") or (at > 0 and name.isidentifier() and name not in _BASIC_TYPES):
            written = written[:at] + written[at + 1 :]
        elif ("(", "*") in pairwise(written):  # a pointer to a function
            name, written = "", ()
        else:
            name = ""
    is_name = name.lstrip("$").isidentifier()
    return Parameter(name.lstrip("$") if is_name else "", mode, written, sum(default, ()))


def _go_parameters(parts: list[Words]) -> list[Parameter]:
    """All have names or none has, and in `a, b int` the first takes the type of the next."""
    has_names = any(
        len(p) > 1 and p[0].isidentifier() and p[0] not in ("func", "map", "chan", "interface", "struct")
        and p[1] != "." and (p[1] != "[" or p[-1] != "]")
        for p in parts
    )  # fmt: skip
    found: list[Parameter] = []
    for part in reversed([each for each in parts if each]):
        name, written = (part[0], part[1:] or (found[-1].type if found else ())) if has_names else ("", part)
        found.append(Parameter(name, Mode.REST if written[:1] == ("...",) else 0, written))
    return found[::-1]
