"""Reading ES `import` and `export` statements."""

from tree_sitter import Node

from codeintel.languages.typescript.declarations import DeclarationReader
from codeintel.languages.typescript.names import TYPE
from codeintel.languages.typescript.statements import Steps
from codeintel.model.facts import Op, Use


class ImportReader(DeclarationReader):
    is_module = False

    def _source(self, node: Node) -> int | None:
        source = node.child_by_field_name("source")
        return None if source is None else self.import_module(self.text(source)[1:-1], source)

    def _types_of(self, module: int) -> int:
        return self.expression(Op.IMPORT, TYPE + self.expressions[module][1])

    def _specified(self, node: Node) -> tuple[str, str]:
        """The two names in `name as alias`."""
        name = node.child_by_field_name("name") or node
        alias = node.child_by_field_name("alias") or name
        return self.text(name).strip("\"'"), self.text(alias).strip("\"'")

    def _import(self, name: str, value: int, type_: int) -> None:
        self.introduce_import(self.locals, name, value)
        if self.is_typed:
            self.introduce_import(self.types, name, type_)

    def _imported(self, module: int, name: str, node: Node) -> tuple[int, int]:
        """What a module exports under one name: as a value, and as a type."""
        return self.use(self.member(module, name), Use.IMPORT, node), self.member(
            self._types_of(module), name
        )

    def declare_import_statement(self, node: Node, span: Node) -> Steps:
        self.is_module = self.is_module or self.holder == 0
        module = self._source(node)
        for clause in node.named_children:
            if clause.type == "import_require_clause" and (loaded := self._source(clause)):
                self._import(self.text(clause.children[0]), self.required(loaded), self.required(loaded))
            for child in clause.named_children if clause.type == "import_clause" else ():
                if module is None:
                    break
                if child.kind_id == self.identifier:
                    self._import(self.text(child), *self._imported(module, "default", child))
                elif child.type == "namespace_import":
                    self._import(self.text(child.children[-1]), module, self._types_of(module))
                    self.namespaces.add(self.locals[self.text(child.children[-1])])
                for each in child.named_children if child.type == "named_imports" else ():
                    if not each.is_extra:
                        name, alias = self._specified(each)
                        self._import(alias, *self._imported(module, name, each))
        yield

    def declare_import_alias(self, node: Node, span: Node) -> Steps:
        exporting = self.exporting
        yield
        name, *_, target = [self.text(child) for child in node.named_children if not child.is_extra] * 2
        self._import(name, self.dotted(target), self.type_named(target))
        if exporting is not None:
            self.bind(self.holder or 0, name, self.locals[name])

    def declare_export_statement(self, node: Node, span: Node) -> Steps:
        self.is_module = self.is_module or self.holder == 0
        declaration = node.child_by_field_name("declaration")
        declarer = declaration and self.declarers.get(declaration.kind_id)
        if declaration is None or declarer is None:
            yield
            self._read_export(node)
            return
        is_default = b"default" in self.data[node.start_byte : declaration.start_byte] and any(
            child.type == "default" for child in node.children
        )
        steps = declarer(self, declaration, node)
        self.exporting = "default" if is_default else ""
        next(steps, None)
        self.exporting = None
        yield
        next(steps, None)

    def _read_export(self, node: Node) -> None:
        module = self._source(node)
        children = [child for child in node.children if not child.is_extra and child.type != ";"]
        kinds = [child.type for child in children]
        if "export_clause" in kinds:
            for each in children[kinds.index("export_clause")].named_children:
                if not each.is_extra:
                    self._export_specifier(each, module)
        elif module is not None and "namespace_export" in kinds:
            name = self.text(children[kinds.index("namespace_export")].children[-1]).strip("\"'")
            self._export_both(name, module, self._types_of(module))
        elif module is not None:
            self.export_all(module)
        elif "=" in kinds:
            self.export_whole(self.read_exported(children[-1], "default", node, None))
        elif "default" in kinds:
            value = self.read_exported(children[-1], "default", node, None)
            self.decorate_with(self.definition_in(value), node.children_by_field_name("decorator"))
            name = self.text(children[-1])
            is_type_only = name in self.types and name not in self.locals
            self._export_both("default", None if is_type_only else value, self.types.get(name))

    def _export_specifier(self, node: Node, module: int | None) -> None:
        name, alias = self._specified(node)
        if module is not None:
            self._export_both(alias, *self._imported(module, name, node))
        elif self.holder:
            self.bind(self.holder, alias, self.name(name))
        else:
            is_type_only = name in self.types and name not in self.locals
            self._export_both(alias, None if is_type_only else self.name(name), self.types.get(name))

    def _export_both(self, name: str, value: int | None, type_: int | None) -> None:
        if value is not None:
            self.export(name, value)
        if type_ is not None and type_ != value:
            self.export(TYPE + name, type_)
