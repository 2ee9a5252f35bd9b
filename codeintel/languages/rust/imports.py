"""Reading Rust's `use`, `mod name;` and `extern crate`."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from codeintel.languages.rust import names
from codeintel.languages.rust.attributes import AttributeReader
from codeintel.languages.rust.crates import FILES
from codeintel.languages.rust.names import TYPE, VALUE
from codeintel.model.facts import UNKNOWN, Op, Use
from codeintel_graphstore.model import Flag, Mark

_PATH_ATTRIBUTE = re.compile(r'\bpath\s*=\s*"([^"]+)"')
_OWN_FOLDER = ("lib.rs", "main.rs", "mod.rs")


class ImportReader(AttributeReader):
    def visibility(self, item: Node) -> int:
        first = item.child(0)
        if first is None or first.type != "visibility_modifier":
            return Flag.PRIVATE
        return Flag.EXPORTED if first.child_count == 1 else 0

    def publish(self, item: Node, name: str) -> None:
        if self.visibility(item) != Flag.PRIVATE:
            self.bind(self.scope, names.PUBLIC + name, UNKNOWN)

    def _import(self, item: Node, name: str, expression: int, place: Node) -> None:
        self.use(expression, Use.IMPORT, place)
        self.publish(item, name)
        if self.visibility(item) == Flag.EXPORTED and not self.owner:
            self.mark(Mark.EXPORT, name, place)

    def read_use(self, item: Node, attributes: Sequence[Node]) -> None:
        for segments, name, place in self._leaves(item.child_by_field_name("argument") or item, []):
            start = names.OUTSIDE if not segments[0] or segments == [segments[-1]] == [name] else ""
            segments = [each for each in segments if each] or ["crate"]
            if name == "*":
                self._read_glob(item, segments, start, place)
                continue
            spaces = [TYPE, VALUE]
            if place.type == "self":
                spaces = [TYPE]
            elif name in [each for each in segments[:-1] if each != "self"][:1]:
                spaces = [VALUE]  # as in `use parse::parse`, where the module keeps the name
            meanings = [self.path_to(segments, space, start or names.IMPORTED) for space in spaces]
            for space, meaning in zip(spaces, meanings, strict=True):
                self.bind(self.scope, space + name, meaning)
            self._import(item, name, self.expression(Op.FIRST, tuple(meanings), True), place)

    def _read_glob(self, item: Node, segments: list[str], start: str, place: Node) -> None:
        is_enum = segments[-1][0].isupper()
        source = self.path_to(segments, TYPE, start or (names.IMPORTED if is_enum else names.UNGLOBBED))
        self.bind(self.scope, names.ENUM_GLOBS if is_enum else names.GLOBS, source)
        self._import(item, "*", source, place)

    def _leaves(self, tree: Node, prefix: list[str]) -> Iterator[tuple[list[str], str, Node]]:
        """The full path and the new name of each thing that a `use` tree imports."""
        kind = tree.type
        if kind == "use_list":
            for each in tree.named_children:
                if not each.is_extra:
                    yield from self._leaves(each, prefix)
        elif kind == "scoped_use_list":
            path = tree.child_by_field_name("path")
            yield from self._leaves(tree.children[-1], prefix + (self._segments(path) if path else [""]))
        else:
            path, alias = tree.child_by_field_name("path"), tree.child_by_field_name("alias")
            if alias is None or path is None:
                path = tree
            *head, last = segments = prefix + self._segments(path)
            if last == "*" or (last == "self" and head):
                segments = head or [""]
            name = self.word(alias) if alias else last if last == "*" else segments[-1]
            # A trait that is imported `as _` still brings its methods.
            yield segments, segments[-1] if name == "_" else name, path

    def _segments(self, path: Node) -> list[str]:
        return [each.strip().removeprefix("r#") for each in self.text(path).split("::")]

    def read_extern_crate(self, item: Node, attributes: Sequence[Node]) -> None:
        name = item.child_by_field_name("name") or item
        crate = self.word(name)
        meaning = self.name(TYPE + "crate") if crate == "self" else self.expression(Op.IMPORT, crate)
        self.bind(self.scope, TYPE + self.word(item.child_by_field_name("alias") or name), meaning)
        self._import(item, crate, meaning, item)

    def read_include(self, invocation: Node) -> None:
        for relative in re.findall(r'\(\s*"([^"]+)"\s*\)', self.text(invocation))[:1]:
            path = posixpath.normpath(posixpath.join(posixpath.dirname(self.path), relative))
            self.use(self.expression(Op.IMPORT, FILES + path), Use.IMPORT, invocation)
            self.provides.append((self.scope, names.include_key(path)))

    def read_module_file(self, item: Node, name: str, attributes: Sequence[Node]) -> None:
        folder, _, own_name = self.path.rpartition("/")
        inline = self.definitions[self.scope].qualname.replace(".", "/")
        # Any file may be a crate's root, whose modules lie beside it.
        homes = [folder] if own_name in _OWN_FOLDER else [self.path.removesuffix(".rs"), folder]
        usual = [posixpath.join(home, inline, name + end) for home in homes for end in (".rs", "/mod.rs")]
        texts = [self.text(each) for each in attributes]
        choices = [
            [
                posixpath.normpath(posixpath.join(home, inline, path))
                for home in (homes if inline else [folder])
            ]
            for text in texts
            for path in _PATH_ATTRIBUTE.findall(text)
        ]
        if not choices or any("cfg_attr" in text for text in texts):
            choices.append(usual)
        for paths in choices:
            module = self.expression(Op.IMPORT, FILES + "\n".join(paths))
            self.bind(self.scope, TYPE + name, module)
            self._import(item, name, module, item)
            for key in dict.fromkeys(map(names.module_key, paths)):
                self.bind(self.scope, key, module)
                self.provides.append((self.scope, key))
