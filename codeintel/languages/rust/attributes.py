"""What Rust's attributes say about the item that they are on."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from codeintel.languages.rust.macros import MacroReader
from codeintel.languages.rust.names import MACRO, macro_key
from codeintel.model.facts import NOTHING, Use
from codeintel_graphstore.model import Flag, Mark

_ATTRIBUTE = re.compile(r"#!?\s*\[\s*(?:unsafe\s*\(\s*)?([\w:]*)(.*)\]", re.DOTALL)
_INERT = re.compile(
    r"cfg|doc|allow|warn|deny|forbid|expect|inline|cold|must_use|deprecated|repr|non_exhaustive|path|ignore"
    r"|should_panic|track_caller|macro_use|target_feature|link\w*|(un)?stable|default|(rustfmt|clippy)::\w+"
)
_TEST = re.compile(r"(\w+::)*(\w+_)?(test|rstest|test_case|bench|quickcheck|proptest)")
_ENTRY = re.compile(
    r"no_mangle|export_name|used|panic_handler|global_allocator|alloc_error_handler|proc_macro\w*|\w+::main"
)
_CONDITIONAL = re.compile(r",\s*(?:unsafe\()?([A-Za-z_][\w:]*)\s*(?=[,(=)])")


class AttributeReader(MacroReader):
    def on_attribute_item(self, node: Node) -> int:
        self._read_attribute(node)
        return NOTHING

    def on_inner_attribute_item(self, node: Node) -> int:
        return NOTHING

    def _read_attribute(self, node: Node) -> tuple[str, str]:
        """Its path and the rest of its text."""
        found = _ATTRIBUTE.fullmatch(self.text(node))
        name, rest = found.groups() if found else ("", "")
        if name == "derive":
            for trait in re.findall(r"(\w+)\s*[,)]", rest):
                self.use(self.name(MACRO + trait), Use.REFERENCE, node)
        elif not _INERT.fullmatch(name):
            # Such as `#[serde(default = "path::to::function")]`.
            self.mention_words(node)
            self.use(self.name(MACRO + name.rpartition(":")[2]), Use.REFERENCE, node)
            if re.search(r"\bwith\s*=", rest):
                self.use_words("serialize deserialize", node.start_point[0] + 1)
        return name, rest

    def apply_attributes(self, attributes: Sequence[Node]) -> None:
        """They are on the definition that is the current owner."""
        item = self.definitions[self.owner]
        if self.macro:
            self.marks.append((self.owner, Mark.DECORATOR, f"{self.macro}!", item.line))
        if attributes:
            item.start_byte, item.start_line = attributes[0].start_byte, attributes[0].start_point[0] + 1
        for node in attributes:
            name, rest = self._read_attribute(node)
            if name == "cfg_attr":
                names = _CONDITIONAL.findall(rest)
                names = [each for each in names if _ENTRY.fullmatch(each) or each.endswith("::test")]
            else:
                names = [] if name == "derive" or _INERT.fullmatch(name) else [name]
            for each in names:
                self._apply(each, rest, node)

    def _apply(self, name: str, rest: str, node: Node) -> None:
        item = self.definitions[self.owner]
        if name == "macro_export":
            item.flags = item.flags & ~Flag.PRIVATE | Flag.EXPORTED
        elif _TEST.fullmatch(name):
            item.flags |= Flag.TEST
        elif _ENTRY.fullmatch(name):
            item.flags |= Flag.ENTRY
            if name.startswith("proc_macro"):
                self.provides.append((self.owner, macro_key([*re.findall(r"\w+", rest), item.name][0])))
        else:
            item.flags |= Flag.DECORATED
            self.mark(Mark.DECORATOR, name.replace("::", "."), node)
