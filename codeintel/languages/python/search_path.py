"""The folders that a file adds to `sys.path`, and the imports that are found there."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING, Final

from codeintel.languages import is_test_path
from codeintel.languages.python.modules import HOLDERS
from codeintel.languages.python.names import ON_PATH, is_conftest
from codeintel.languages.python.reader import PythonReader, parts_of
from codeintel.linking.values import MODULE, NODE, TAG, UNKNOWN_ATOM, Value
from codeintel.model.facts import UNKNOWN
from codeintel.model.paths import folders_up, join_path

if TYPE_CHECKING:
    from tree_sitter import Node

    from codeintel.linking.evaluator import Evaluator
    from codeintel.linking.world import Unit

# Each ends on the bracket or the `=` before the folders.
_ADDITION: Final = re.compile(
    rb"sys\.path(?:\.(?:insert|append|extend)\(|(?:\[[\d:]*\])? *\+?=(?!=))|syspath_prepend\(|sitedir\("
)
_MAX_STEPS: Final = 20
# A path is written from the root, after a slash, where its start is known. Otherwise it is relative.
_SOMEWHERE: Final = "."


def read_additions(reader: PythonReader, root: Node) -> None:
    # Searching the text of every file would take a hundredth of all the time.
    may_add = (
        "sys" in reader.modules or "site" in reader.modules or (reader.is_test and b"syspath" in reader.data)
    )
    if not may_add:
        return
    around = list(folders_up(reader.path.rpartition("/")[0]))
    folders: set[str] = set()
    for found in _ADDITION.finditer(reader.data):
        token = root.descendant_for_byte_range(found.end() - 1, found.end())
        if token is None or token.is_named or token.parent is None:  # in a string or a comment
            continue
        for given in parts_of(token.parent)[-1:]:
            for node in parts_of(given) if given.type in ("list", "tuple") else [given]:
                path = _path(reader, root, node, _MAX_STEPS)
                starts = [""] if path.startswith("/") else around
                folders.update(join_path(start, path.lstrip("/")) for start in starts)
    if folders:
        reader.bind(0, ON_PATH, UNKNOWN)
        reader.provides += [(0, ON_PATH + folder) for folder in sorted(folders)]


def _path(reader: PythonReader, root: Node, node: Node, steps: int) -> str:
    """What an expression of strings, `os.path` and `pathlib` comes to."""

    def of(part: Node) -> str:
        return _path(reader, root, part, steps - 1)

    kind, parts, text = node.type, parts_of(node), reader.text(node)
    if text == "__file__":
        return f"/{reader.path}"
    if not steps:
        return _SOMEWHERE
    if kind == "identifier":
        value = _last_assigned(reader, root, node)
        return of(value) if value else _SOMEWHERE
    if kind == "string":
        return "".join(of(e) if e.type == "interpolation" else reader.text(e) for e in parts[1:-1])
    if kind == "binary_operator":
        left, right = of(parts[0]), of(parts[-1])
        return (
            left + right if node.children[1].type == "+" and parts[0].type != "list" else _join(left, right)
        )
    if kind == "subscript" and (found := re.search(r"\.parents\[(\d\d?)\]$", text)):
        return _join(of(parts[0]), *[".."] * (int(found[1]) + 1))
    if kind == "attribute" and text.endswith(".parent"):
        return _join(of(parts[0]), "..")
    if kind == "call":
        function = reader.text(parts[0])
        is_method = parts[0].type == "attribute" and not re.match(r"(os|osp|path|pathlib)\.", function)
        given = [parts[0]] * is_method + [
            each for each in parts_of(parts[-1]) if each.type != "keyword_argument"
        ]
        return _join(*map(of, given), ".." if function.endswith("dirname") else ".")
    return of(parts[0]) if parts and text != "sys.path" else _SOMEWHERE


def _join(*paths: str) -> str:
    return posixpath.normpath(posixpath.join(*paths))


def _last_assigned(reader: PythonReader, root: Node, name: Node) -> Node | None:
    pattern = rb"(?m)^[ \t]*%s(?::[^=\n]*)? *=(?!=)" % re.escape(reader.text(name).encode())
    for found in reversed(list(re.finditer(pattern, reader.data[: name.start_byte]))):
        token = root.descendant_for_byte_range(found.end() - 1, found.end())
        if token and token.parent and token.parent.end_byte <= name.start_byte:
            return token.parent.child_by_field_name("right")
    return None


def find(evaluator: Evaluator, unit: Unit, specifier: str) -> Value:
    """The module, if some file puts a folder that holds it on the path."""
    language = unit.language
    elsewhere: list[Value] = []
    for _, _, folder in evaluator.module(language, "", HOLDERS + specifier.partition(".")[0]):
        adders = [evaluator.world.unit_of(atom[NODE]) for atom in evaluator.provided(ON_PATH + folder)]
        found = evaluator.module(language, folder, f".{specifier}") if adders else ()
        if not found or (found[0][TAG] == MODULE and found[0][NODE] == unit.module):
            continue
        if any(each.file == unit.file for each in adders):
            return found
        if any(_runs_before(each, unit) for each in adders):
            elsewhere.insert(0, found)
        elif unit.is_test or not is_test_path(f"{folder}/module.py"):
            elsewhere.append((*found, UNKNOWN_ATOM))  # only if that other file has run
    return elsewhere[0] if elsewhere else ()


def _runs_before(adder: Unit, unit: Unit) -> bool:
    is_above = adder.folder in folders_up(unit.folder)
    return is_above and (adder.path.endswith("/__init__.py") or (unit.is_test and is_conftest(adder.path)))
