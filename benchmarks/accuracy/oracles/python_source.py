"""The definitions and call sites of every Python file under a root, by the standard library's parser."""

import ast
import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any

from accuracy.oracles.packing import Fact

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)

Code = list[Any]  # as the trace gives it: path, first line, name
Place = tuple[Any, ...]


def last_name(node: ast.AST) -> str | None:
    while isinstance(node, ast.Subscript):
        node = node.value
    return getattr(node, "attr", None) or getattr(node, "id", None)


class Source:
    def __init__(self, root: Path) -> None:
        self.defs: dict[str, Fact] = {}  # overloads, getter and setter share one
        self.by_code: dict[Place, tuple[str, int]] = {}  # the key, and the line of `def`
        self.by_qualname: dict[Place, str] = {}
        self.members: dict[str, dict[str, str]] = defaultdict(dict)
        self.bases: dict[str, list[str]] = defaultdict(list)
        self.sites: dict[Place, Fact] = {}  # by path, end line and end column
        self.sites_of: dict[str, list[Fact]] = defaultdict(list)
        self.decorators: dict[Place, tuple[str, str]] = {}  # likewise: the scope, and what is decorated
        self.bodies: dict[str, list[tuple[int, int, str]]] = defaultdict(list)
        for file in sorted(root.rglob("*.py")):
            self.path = file.relative_to(root).as_posix()
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    text = file.read_bytes()
                    tree = ast.parse(text)
            except (SyntaxError, ValueError, OSError):
                continue
            self.aliases = {
                a.asname: a.name
                for n in ast.walk(tree)
                if isinstance(n, ast.ImportFrom)
                for a in n.names
                if a.asname
            }
            self.defs[self.path] = {
                "t": "def",
                "key": self.path,
                "path": self.path,
                "name": "",
                "kind": "module",
                "parent": None,
                "line": 1,
                "spans": [[1, text.count(b"\n") + 1]],
                "flags": "",
            }
            self.visit(tree, self.path, "", None)

    def visit(self, node: ast.AST, scope: str, prefix: str, header_of: str | None) -> None:
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            self.define(node, scope, prefix)
            return
        if isinstance(node, ast.Call):
            func = node.func
            name = getattr(func, "attr", None) or getattr(func, "id", None)
            plain = isinstance(func, ast.Name)
            through = getattr(func, "value", None)
            site = {
                "owner": scope,
                "header_of": header_of,
                "line": func.end_lineno,
                "plain": plain,
                "resolved": False,
                "names": {name, self.aliases.get(name, name) if name and plain else name},
                "name": name,
                "fixed": isinstance(through, ast.Call) and last_name(through.func) == "super",
            }
            self.sites[self.path, node.end_lineno, node.end_col_offset] = site
            self.sites_of[scope].append(site)
        for child in ast.iter_child_nodes(node):
            self.visit(child, scope, prefix, header_of)

    def define(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, scope: str, prefix: str
    ) -> None:
        is_class = isinstance(node, ast.ClassDef)
        qualname = prefix + node.name
        key = f"{self.path}:{qualname}:{'c' if is_class else 'f'}"
        start = min([node.lineno] + [d.lineno for d in node.decorator_list])
        in_class = self.defs[scope]["kind"] == "class"
        kind = (
            "class"
            if is_class
            else "function"
            if not in_class
            else "constructor"
            if node.name in ("__init__", "__new__")
            else "method"
        )
        fact = self.defs.setdefault(
            key,
            {
                "t": "def",
                "key": key,
                "path": self.path,
                "name": node.name,
                "kind": kind,
                "parent": scope,
                "line": node.lineno,
                "spans": [],
                "flags": "",
            },
        )
        fact["spans"].append([start, node.end_lineno])
        if any("property" in (last_name(d) or "") for d in node.decorator_list):
            fact["flags"] = "p"
        self.by_code[self.path, start, node.name] = key, node.lineno
        self.bodies[self.path].append((node.body[0].lineno, node.end_lineno or start, key))
        if isinstance(node, ast.ClassDef):
            self.by_qualname[self.path, qualname] = key
            names = [last_name(base) for base in node.bases]
            self.bases[key] += [self.aliases.get(n, n) for n in names if n]
            if "Protocol" in names:
                fact["flags"] = "i"
        elif in_class:
            self.members[scope][node.name] = key
        for d in node.decorator_list:
            self.decorators[self.path, d.end_lineno, d.end_col_offset] = scope, key
        body = set(map(id, node.body))
        inner = qualname + ("." if is_class else ".<locals>.")
        for child in ast.iter_child_nodes(node):
            if id(child) in body:
                self.visit(child, key, inner, None)
            else:
                self.visit(child, scope, prefix, key)

    def function(self, code: Code | None) -> str | None:
        key, _ = self.by_code.get(tuple(code), (None, 0)) if code else (None, 0)
        return key if key and self.defs[key]["kind"] != "class" else None

    def owner(self, code: Code, line: int) -> str:
        if tuple(code) in self.by_code:
            return self.by_code[tuple(code)][0]
        around = [(end - start, key) for start, end, key in self.bodies[code[0]] if start <= line <= end]
        return min(around)[1] if around and code[2] != "<module>" else str(code[0])
