"""Reading Rust's patterns: each variable is bound to the part of the value that it matches."""

from tree_sitter import Node

from codeintel.languages.rust.names import ELEMENT, FIELD, TYPE, VALUE
from codeintel.languages.rust.types import TypeReader
from codeintel.model.facts import UNKNOWN, Op, Use

_TRANSPARENT = frozenset(
    ("ref_pattern", "mut_pattern", "reference_pattern", "captured_pattern", "or_pattern")
)
_REST = "remaining_field_pattern"


class PatternReader(TypeReader):
    def match(self, pattern: Node | None, value: int) -> None:
        if pattern is None:
            return
        kind = pattern.type
        if kind in ("identifier", "self"):
            name = self.word(pattern)
            if name[:1].isupper():
                # A constant or a variant if there is one of that name, else a variable.
                self.use(self.first((self.name(name), self.member(UNKNOWN, name))), Use.REFERENCE, pattern)
            if not name[:1].isupper() or (name.isupper() and len(name) == 1):
                self.declare(name, value)
        elif kind in _TRANSPARENT:
            for inner in pattern.named_children:
                self.match(inner, value)
        elif kind == "tuple_pattern":
            for position, inner in _positions(pattern, 1):
                self.match(inner, self.expression(Op.COMPONENT, value, position, UNKNOWN))
        elif kind == "slice_pattern":
            for inner in pattern.named_children:
                self.match(inner, value if self.text(inner).endswith("..") else self.member(value, ELEMENT))
        elif kind in ("tuple_struct_pattern", "struct_pattern"):
            self._match_fields(pattern, value)
        else:
            self.read(pattern)

    def _match_fields(self, pattern: Node, value: int) -> None:
        path = pattern.child_by_field_name("type") or pattern.children[0]
        is_tuple = pattern.type == "tuple_struct_pattern"
        named = self.read_path(path, VALUE if is_tuple else TYPE)
        if is_tuple:
            for position, inner in _positions(pattern, 2):
                field = self.field_of(path, named, value, str(position))
                self.match(inner, field if position >= 0 else UNKNOWN)
            return
        for each in pattern.named_children[1:]:
            name = each.child_by_field_name("name")
            if name is None:
                self.read(each)
                continue
            field = self.use(self.field_of(path, named, value, self.word(name)), Use.REFERENCE, name)
            if inner_pattern := each.child_by_field_name("pattern"):
                self.match(inner_pattern, field)
            else:
                self.declare(self.word(name), field)

    def field_of(self, path: Node, named: int, value: int, field: str) -> int:
        """A field of the struct or variant that `path` names. Only `value` has the type arguments."""
        variant = self.text(path).rpartition(":")[2].strip()
        of_variant, of_struct = f"{FIELD}{variant}.{field}", FIELD + field
        if variant in ("Some", "Ok", "Err") and path.type == "identifier":
            return self.member(value, of_variant)
        built = self.call(named)  # which a struct's name and a variant's both answer
        keys = [(value, of_variant), (built, of_variant), (value, of_struct), (built, of_struct)]
        return self.first([self.member(holder, key) for holder, key in keys if holder != UNKNOWN])


def _positions(pattern: Node, skipped: int) -> list[tuple[int, Node]]:
    """The patterns in a list, with their places: counted from the end after a `..`."""
    inner = [each for each in pattern.children[skipped:-1] if each.type != "," and not each.is_extra]
    rest = next((at for at, each in enumerate(inner) if each.type == _REST), len(inner))
    return [(at if at < rest else at - len(inner), each) for at, each in enumerate(inner) if each.is_named]
