"""Telling a decorator that only wraps a function from one that may file it away."""

import ast
import textwrap

_HARMLESS_CALLS = frozenset(
    {"wraps", "update_wrapper", "cast", "callable", "isinstance", "iscoroutinefunction", "signature"}
)
_Function = ast.FunctionDef | ast.AsyncFunctionDef


def only_wraps(source: str) -> bool:
    """Whether applying this function as a decorator calls nothing and stores nothing."""
    try:
        function = ast.parse(textwrap.dedent(source)).body[0]
    except (SyntaxError, ValueError, IndexError, RecursionError):
        return False
    return isinstance(function, _Function) and _is_inert(function)


def _is_inert(function: _Function) -> bool:
    inner = {each.name for each in function.body if isinstance(each, _Function)}
    pending: list[ast.AST] = list(function.body)
    while pending:
        node = pending.pop()
        if isinstance(node, _Function):
            if not _is_wrapper(node) and not _is_inert(node):
                return False
            continue
        if isinstance(node, ast.Global | ast.Nonlocal | ast.ClassDef | ast.AugAssign):
            return False
        if isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store):
            # Copying `__name__` to a wrapper is harmless. Any other attribute may be a mark to find it by.
            if not (isinstance(node, ast.Attribute) and node.attr.startswith("__")):
                return False
        elif isinstance(node, ast.Call) and _callee(node) not in _HARMLESS_CALLS | inner:
            return False
        pending += ast.iter_child_nodes(node)
    return True


def _is_wrapper(function: _Function) -> bool:
    """It runs in place of the decorated function, and not when that is defined."""
    wraps = any(isinstance(each, ast.Call) and _callee(each) == "wraps" for each in function.decorator_list)
    return wraps or function.args.vararg is not None or len(function.args.args) != 1


def _callee(call: ast.Call) -> str:
    callee = call.func
    if isinstance(callee, ast.Call):
        return _callee(callee)
    return callee.attr if isinstance(callee, ast.Attribute) else getattr(callee, "id", "")
