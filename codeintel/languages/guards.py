"""Uses that allow for the absence of what they use, such as an import under `except ImportError`.

All grammars name their statements alike, so one search of the syntax tree serves every language.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Final, NamedTuple

from tree_sitter import Node

_FUNCTION: Final = r"(?!.*(call|invocation|parameter))\w*(function|method|lambda)"
_HANDLER: Final = r"except_|catch_|rescue$"
_IMPORTS: Final = rb"^\s*(from\s+\S+\s+)?import\b|\b(require|import)\s*\(|\brequire\s+['\"]"
_SOURCE: Final = rb"""^from\s+\S+|['"].*?['"]|#.*"""  # the parts of an import that bind no name
# What a handler must name, for an import of a name or a module, a call that does not fit, and any other use.
_NO_IMPORT: Final = rb"ImportError|LoadError|\b(Base)?Exception\b|^(except|catch)\s*(\(\w+\))?\s*[:{]"
_NO_MODULE: Final = rb"ModuleNotFound|" + _NO_IMPORT
_NO_FIT: Final = rb"TypeError|ArgumentError|ArgumentCountError"
_NO_NAME: Final = rb"AttributeError|NameError|NoMethodError|\\Error\b|\(Error\b"
_EXISTS: Final = (
    rb"\b(hasattr|getattr|find_spec|signature|(function|method|class|interface|trait|property)_exists"
    rb"|is_callable|\w*defined|respond_to|typeof|__has_include|ifn?def)\b|['\"]\s+(not\s+)?in\s"
)
# A package's version, and not a record's. The interpreter's own says nothing of ours.
_VERSION: Final = (
    rb"(__version__|(?<!sys\.)version_info|(?<![.\w])(?!PHP_|RUBY_|PY)\w*(VERSION|_version)|[.:]VERSION"
    rb"|[vV]ersion\().*[<>]|version_compare|semver\.|TYPE_CHECKING"
)
_IS_SET: Final = rb"\(?!?\s*[\w$.]+\.%b\s*(\)$|&&|\|\||\?|[!=]==? *undefined)"  # as in `if (lib.old)`
_GIVES_UP_AT_ONCE: Final = rb"(.*\n|[^:{]*[:{])\s*(raise|throw|sys\.exit|abort)\b"
_LEAVES: Final = rb"\b(return|raise|throw|continue|skip)\b"


class FailingUse(NamedTuple):
    """A use of something that has gone or changed, and what is known of it without its syntax."""

    name: str
    is_import: bool
    is_of_module: bool
    is_misfit: bool  # a call whose arguments no longer fit

    def imports(self, line: bytes) -> bool:
        return self.is_import or re.search(_IMPORTS, line) is not None

    def taken_from(self, line: bytes) -> str:
        """The start of the dotted name that it is written with, if that is more than its own name."""
        found = re.search(rb"([\w$]+)(\.[\w$]+)*\.%b\b" % re.escape(self.name.encode()), line)
        return found[1].decode() if found else ""


def bound_at(node: Node) -> set[str]:
    """The names that the import at this node may bind."""
    statement = next((e for e in _ancestors(node) if e.type.endswith(("statement", "declaration"))), node)
    return set(re.findall(r"[\w$]+", re.sub(_SOURCE, b"", statement.text or b"").decode(errors="replace")))


def guards_of(node: Node, use: FailingUse, line: bytes) -> Iterator[tuple[Node, Node]]:
    """Each statement that guards the use, with the branch of it that the use is in."""
    around = list(_ancestors(node))
    imports = use.imports(line) or any(each.type.startswith("import") for each in around)
    errors = _NO_IMPORT if imports else _NO_FIT if use.is_misfit else _NO_NAME
    if imports and use.is_of_module:
        errors = _NO_MODULE
    # A test for the name itself counts, and one for anything else on what the name is taken from.
    name = use.name.encode()
    owners = re.findall(rb"\w+" if imports else rb"(\w+)(?:\.|::|->|\\)%b\b" % re.escape(name), line)
    words = {name, *owners} - {b"self", b"this"}
    runs_now = True  # a `try` does not cover the functions that are defined in it
    for inner, outer in pairwise(around):
        is_tried = runs_now and not re.match("else|finally|ensure", inner.type)
        if (is_tried and _catches(outer, errors)) or _tests(outer, words, use):
            # The test itself is a part of the first branch.
            is_first = not re.match(rf"{_HANDLER}|el(se|if|sif)", inner.type)
            yield outer, outer if is_first and inner != outer.child_by_field_name("alternative") else inner
        for earlier in outer.named_children[: outer.named_children.index(inner)] if inner.is_named else ():
            if _tests(earlier, words, use) and re.search(_LEAVES, earlier.text or b""):
                yield earlier, earlier
        runs_now &= not re.match(_FUNCTION, outer.type)


def _ancestors(node: Node | None) -> Iterator[Node]:
    while node:
        yield node
        node = node.parent


def _catches(node: Node, errors: bytes) -> bool:
    text = node.text or b""
    if node.type == "with_statement":
        return re.match(rb"with [\w.]*(suppress|raises)\(.*(%b)" % errors, text) is not None
    handlers = [each.text or b"" for each in node.children if re.match(_HANDLER, each.type)]
    # In JavaScript one `catch` takes a failed `require` and all that follows from it.
    errors = _NO_MODULE if handlers and re.search(rb"\b(require|import)\(", text) else errors
    return any(
        re.search(errors, each.partition(b"\n")[0]) and not re.match(_GIVES_UP_AT_ONCE, each)
        for each in handlers
    )


def _tests(node: Node, words: set[bytes], use: FailingUse) -> bool:
    """Whether it is a conditional that asks for a version, or whether one of these words exists."""
    if node.type in ("preproc_if", "preproc_ifdef"):
        test = (node.text or b"").partition(b"\n")[0]
    elif node.type in ("conditional_expression", "boolean_operator", "binary_expression", "binary"):
        test = (node.text or b"") if node.children[1].type in ("if", "?", "and", "or", "&&", "||") else b""
    elif re.match(r"(el)?(s?if|unless)|conditional|ternary", node.type):
        test = condition.text or b"" if (condition := node.child_by_field_name("condition")) else b""
    else:
        return False
    name = re.escape(use.name.encode())
    return bool(
        re.search(_VERSION, test)
        or (re.search(_EXISTS, test) and words.intersection(re.findall(rb"\w+", test)))
        or re.match(_IS_SET % name, test)
    )
