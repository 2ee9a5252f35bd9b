"""Reading ES `import` and `export` statements."""

import re

from tree_sitter import Node

from codeintel.languages.typescript import annotations, calls, classes, names, scopes
from codeintel.languages.typescript.assignments import export, export_all, export_whole, read_exported
from codeintel.languages.typescript.names import Meaning
from codeintel.languages.typescript.reader import Declarer, Steps, TypeScriptReader
from codeintel.languages.typescript.syntax import has_keyword
from codeintel.model.facts import Op, Use


def _source(reader: TypeScriptReader, node: Node) -> int | None:
    source = node.child_by_field_name("source")
    return None if source is None else calls.import_module(reader, reader.text(source)[1:-1], source)


def _types_of(reader: TypeScriptReader, module: int) -> int:
    _, specifier, _, _ = reader.expressions[module]
    return reader.expression(Op.IMPORT, names.TYPE + specifier)


def _specified(reader: TypeScriptReader, node: Node) -> tuple[str, str]:
    """The two names in `name as alias`."""
    if (text := reader.text(node)).isidentifier():
        return text, text
    name = node.child_by_field_name("name") or node
    alias = node.child_by_field_name("alias") or name
    return reader.text(name).strip("\"'"), reader.text(alias).strip("\"'")


def _import(reader: TypeScriptReader, name: str, value: int, type_: int) -> None:
    scopes.introduce_import(reader, reader.locals, name, value)
    if reader.is_typed:
        scopes.introduce_import(reader, reader.types, name, type_)


def _imported(reader: TypeScriptReader, module: int, name: str, node: Node) -> tuple[int, int]:
    """What a module exports under one name: as a value, and as a type."""
    _, specifier, _, _ = reader.expressions[module]
    if "?" in specifier and re.search(names.AS_ASSET, specifier):  # to use it is to use the whole file
        return reader.use(module, Use.REFERENCE, node), module
    value = reader.use(reader.member(module, name), Use.IMPORT, node)
    return value, reader.member(_types_of(reader, module), name)


def _declare_import(reader: TypeScriptReader, node: Node, span: Node) -> Steps:
    reader.is_module = reader.is_module or reader.holder == 0
    module = _source(reader, node)
    for clause in node.named_children:
        if clause.type == "import_require_clause" and (loaded := _source(reader, clause)):
            whole = calls.required(reader, loaded)
            _import(reader, reader.text(clause.children[0]), whole, whole)
        for child in clause.named_children if clause.type == "import_clause" else ():
            if module is None:
                break
            if child.kind_id == reader.identifier:
                _import(reader, reader.text(child), *_imported(reader, module, "default", child))
                _know_members(reader, reader.text(child), module)
            elif child.type == "namespace_import":
                _import(reader, reader.text(child.children[-1]), module, _types_of(reader, module))
                reader.namespaces.add(reader.locals[reader.text(child.children[-1])])
                _know_members(reader, reader.text(child.children[-1]), module)
            for each in child.named_children if child.type == "named_imports" else ():
                if not each.is_extra:
                    name, alias = _specified(reader, each)
                    _import(reader, alias, *_imported(reader, module, name, each))
                    if alias != name and name in reader.meanings:
                        reader.meanings[alias] = reader.meanings[name]
    yield


def _know_members(reader: TypeScriptReader, alias: str, module: int) -> None:
    """`R.memo` means what `memo` does, whatever name the library is imported under."""
    _, specifier, _, _ = reader.expressions[module]
    if not specifier.startswith("."):
        reader.meanings |= {
            f"{alias}.{name}": meaning
            for name, meaning in reader.meanings.items()
            if "." not in name and meaning in (Meaning.WRAP, Meaning.FILE_PATH)
        }


def _declare_import_alias(reader: TypeScriptReader, node: Node, span: Node) -> Steps:
    exporting = reader.exporting
    yield
    name, *_, target = [reader.text(child) for child in node.named_children if not child.is_extra] * 2
    _import(reader, name, scopes.dotted(reader, target), annotations.type_named(reader, target))
    if exporting is not None:
        reader.bind(reader.holder or 0, name, reader.locals[name])


def _declare_export(reader: TypeScriptReader, node: Node, span: Node) -> Steps:
    reader.is_module = reader.is_module or reader.holder == 0
    declaration = node.child_by_field_name("declaration")
    declarer = declaration and reader.declarers.get(declaration.kind_id)
    if declaration is None or declarer is None:
        yield
        _read_export(reader, node)
        return
    is_default = has_keyword(reader.data, node, "default", declaration.start_byte)
    steps = declarer(reader, declaration, node)
    reader.exporting = "default" if is_default else ""
    next(steps, None)
    reader.exporting = None
    yield
    next(steps, None)


def _read_export(reader: TypeScriptReader, node: Node) -> None:
    module = _source(reader, node)
    children = [child for child in node.children if not child.is_extra and child.type != ";"]
    kinds = [child.type for child in children]
    if "export_clause" in kinds:
        for each in children[kinds.index("export_clause")].named_children:
            if not each.is_extra:
                _export_specifier(reader, each, module)
    elif module is not None and "namespace_export" in kinds:
        name = reader.text(children[kinds.index("namespace_export")].children[-1]).strip("\"'")
        _export_both(reader, name, module, _types_of(reader, module))
    elif module is not None:
        export_all(reader, module)
    elif "=" in kinds:
        export_whole(reader, read_exported(reader, children[-1], "default", node, None))
    elif "default" in kinds:
        value = read_exported(reader, children[-1], "default", node, None)
        classes.decorate_with(reader, reader.definition_in(value), node.children_by_field_name("decorator"))
        name = reader.text(children[-1])
        is_type_only = name in reader.types and name not in reader.locals
        _export_both(reader, "default", None if is_type_only else value, reader.types.get(name))


def _export_specifier(reader: TypeScriptReader, node: Node, module: int | None) -> None:
    name, alias = _specified(reader, node)
    if module is not None:
        _export_both(reader, alias, *_imported(reader, module, name, node))
    elif reader.holder:
        reader.bind(reader.holder, alias, reader.name(name))
    else:
        is_type_only = name in reader.types and name not in reader.locals
        _export_both(reader, alias, None if is_type_only else reader.name(name), reader.types.get(name))


def _export_both(reader: TypeScriptReader, name: str, value: int | None, type_: int | None) -> None:
    if value is not None:
        export(reader, name, value)
    if type_ is not None and type_ != value:
        export(reader, names.TYPE + name, type_)


DECLARERS: dict[str, Declarer] = {
    "import_statement": _declare_import,
    "import_alias": _declare_import_alias,
    "export_statement": _declare_export,
}
