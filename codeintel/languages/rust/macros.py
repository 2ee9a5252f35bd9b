"""Reading what is given to Rust's macros, which are never expanded."""

import re
from collections.abc import Sequence

from tree_sitter import Language as Grammar
from tree_sitter import Node, Range

from codeintel.languages.parsing import parse
from codeintel.languages.rust.expressions import ExpressionReader
from codeintel.languages.rust.names import ELEMENT, MACRO, TYPE, VALUE
from codeintel.model.facts import NOTHING, UNKNOWN, Op, Use

# Each level is parsed again, so deeper ones are read as words.
_MAX_MACRO_DEPTH = 12
_QUOTING = re.compile(r"(parse_)?quote\w*|stringify|cfg|Token")
_DIVERGING = frozenset(("panic", "unreachable", "todo", "unimplemented", "bail"))
_NO_CODE = re.compile(rb"""[(\[{](?:[\s,]++|\d\w*+|"(?:[^"\\{]++|\\.|\{[:}])*+")*+[)\]}]""")
_COMMENT_OR_PATH = re.compile(r"//.*|(?<![\w$'])(\.\s*)?(\$crate\b|[^\W\d]\w*)((?:::[^\W\d]\w*)*)(!?)")
_KEYWORD = re.compile(
    r"as|async|await|break|const|continue|dyn|else|enum|false|fn|for|if|impl|in|let|loop|match|mod|move|mut"
    r"|pub|ref|return|[sS]elf|static|struct|trait|true|type|unsafe|use|where|while|_"
)
_DECLARED = re.compile(r"\b(?:static|const|let|struct|enum|fn|type)(?:\s+(?:mut|ref))?\s+(\w+)")


class MacroReader(ExpressionReader):
    def __init__(self, path: str, data: bytes, grammar: Grammar) -> None:
        super().__init__(path, data, grammar)
        self.grammar = grammar
        self.macro = ""  # the innermost one whose input is being read
        self._plain = b""

    def on_macro_invocation(self, node: Node) -> int:
        name, tree = self.call_macro(node), node.children[-1]
        if _NO_CODE.fullmatch(self.data, tree.start_byte, tree.end_byte):
            value = UNKNOWN
        else:
            self.from_macros.update(_DECLARED.findall(self.text(tree)))
            outer, self.macro = self.macro, name
            value = self.read_input(tree)
            self.macro = outer
        if name == "vec":
            return self.library_instance(TYPE + "Vec", self.member(value, ELEMENT))
        if name == "format":
            return self.library_instance(TYPE + "String")
        return NOTHING if name in _DIVERGING else UNKNOWN

    def call_macro(self, invocation: Node) -> str:
        path = self.text(invocation.child_by_field_name("macro") or invocation)
        self.use(self.call(self.name(MACRO + path.replace("::", "."))), Use.CALL, invocation)
        return path.rpartition(":")[2]

    def read_input(self, tree: Node) -> int:
        statements = self.parse_input(tree, is_block=False)
        self.macro_depth += 1
        value = self.first([self.on_parenthesized_expression(each) for each in statements])
        self.macro_depth -= 1
        return value

    def parse_input(self, tree: Node, *, is_block: bool) -> Sequence[Node]:
        """A macro's input, parsed as code. Where it is not code, its words are counted as uses."""
        if self.macro_depth >= _MAX_MACRO_DEPTH or _QUOTING.fullmatch(self.macro) or tree.child_count < 2:
            self.mention_words(tree)
            return ()
        if not self._plain:
            self._plain = self.data.replace(b"static ref ", b"static     ") + b";"
        if is_block:
            opening, closing = tree.children[0], tree.children[-1]
            ranges = [Range(opening.end_point, closing.start_point, opening.end_byte, closing.start_byte)]
        else:
            # With its brackets and a semicolon, the input is a tuple, an array or a block.
            end = len(self._plain)
            ranges = [tree.range, Range(tree.end_point, tree.end_point, end - 1, end)]
        root = parse(self.grammar, self._plain, ranges).root_node
        if root.has_error:
            self.mention_words(tree)
        return root.named_children

    def mention_words(self, node: Node) -> None:
        """Count each path in unread text as a use of what it names here, and of its namesakes."""
        text, line, at = self.text(node), node.start_point[0] + 1, 0
        seen = set()
        for found in _COMMENT_OR_PATH.finditer(text):
            dot, head, tail, bang = found.groups()
            if head is None or found[0] in seen or (not tail and _KEYWORD.fullmatch(head)):
                continue
            seen.add(found[0])
            line, at = line + text.count("\n", at, found.start()), found.start()
            segments = f"{head.lstrip('$')}{tail}".split("::")
            self.use_words(" ".join(segments), line)
            if bang:
                self.uses += (self.owner, self.name(MACRO + segments[-1]), Use.MENTION, line)
            elif not dot and found[0] not in self.locals:
                for space in (VALUE, TYPE):
                    self.uses += (self.owner, self.path_to(segments, space), Use.MENTION, line)

    def path_to(self, segments: Sequence[str], space: str, start: str = "") -> int:
        keys = [*[TYPE + each for each in segments[:-1]], space + segments[-1]]
        found = self.expression(Op.NAME, start + keys[0], self.scope)
        for key in keys[1:]:
            found = self.member(found, key)
        return found

    def on_ERROR(self, node: Node) -> int:
        if not self.macro_depth:
            self.mention_words(node)
        self.macro_depth += 1
        self.read_children(node)
        self.macro_depth -= 1
        return UNKNOWN

    def on_token_tree(self, node: Node) -> int:
        self.mention_words(node)
        return UNKNOWN
