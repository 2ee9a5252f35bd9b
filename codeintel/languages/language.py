"""What a language gives the one evaluator: an extractor, and its rules for modules and members."""

from __future__ import annotations

from abc import ABC, abstractmethod
from io import BytesIO, TextIOWrapper
from typing import TYPE_CHECKING, ClassVar

from codeintel.linking.values import EXTERNAL, Atom, Value

if TYPE_CHECKING:
    from tree_sitter import Node, Tree

    from codeintel.facts import Definition, FileFacts
    from codeintel.linking.evaluator import Evaluator
    from codeintel.linking.world import Layout, Unit


class Language(ABC):
    """The rules must reach other files only through the evaluator's questions (`own_member`,
    `module_member`, `lookup`, `provided`, `module`, `derived` and so on), which record what was
    consulted. Reading another file's expressions or members directly breaks incremental updates.
    """

    name: ClassVar[str]
    # A file beside the rules, in the language itself, that describes the containers and wrappers
    # of its standard library. Calls into it give types but no edges.
    library_stub: ClassVar[str]

    typed: ClassVar[bool] = False  # types are declared, so a member found through one is exact
    overloads: ClassVar[bool] = False  # namesakes are told apart by their arguments
    overloaded_flags: ClassVar[int] = 0  # failing that, those with all of these flags are
    explicit_receiver: ClassVar[bool] = False  # Class.method(receiver, ...) is a way to call it
    ignores_extra_arguments: ClassVar[bool] = False  # only a call with too few fails
    drops_arguments: ClassVar[bool] = False  # a method can stand in for one with more parameters
    inherits_constructors: ClassVar[bool] = True
    bases_dispatch: ClassVar[bool] = True  # a namesake of a concrete base's method overrides it
    declares_overrides: ClassVar[bool] = False  # but only if it says so

    constructor_member: ClassVar[str] = "<init>"
    call_member: ClassVar[str] = "<call>"  # what calling an instance runs
    deref_member: ClassVar[str] = ""  # a wrapper's member that is searched for the ones it lacks
    catch_all_member: ClassVar[str] = ""  # answers for members that a class lacks
    function_type: ClassVar[str] = ""  # library class; its arguments are the result, then parameters
    tuple_type: ClassVar[str] = ""  # library class with one argument a component
    # For choosing among overloads. Library classes go by name.
    root_type: ClassVar[str] = ""  # the class that every value is an instance of
    final_types: ClassVar[frozenset[str]] = frozenset()  # library classes that nothing derives from
    non_null_types: ClassVar[frozenset[str]] = frozenset()  # those that null can't be passed for
    conversions: ClassVar[dict[str, tuple[str, ...]]] = {}  # what else a type passes for, best first
    # A call that could be of more overloads than this is left unresolved: none of them is likely.
    max_likely_overloads: ClassVar[int | None] = None
    infers_exactly: ClassVar[bool] = False  # `M<T>(T)` competes as if T were the argument's own type
    extensions_overload: ClassVar[bool] = False  # `extension_member` competes with real members
    extends_unknowns: ClassVar[bool] = False  # and is asked about receivers of unknown type too
    # Member names that libraries use too, so that a lone definition proves nothing about an
    # unknown receiver. None turns such guesses off.
    common_members: ClassVar[frozenset[str] | None] = None
    # Members that start with none of these are all provided under `guesses.member_key`, so one that
    # no file provides is certainly not the repository's.
    unlisted_prefixes: ClassVar[tuple[str, ...]] = ("",)
    # A name that the module binds means just that in all of its scopes, with no need to ask the rules.
    module_names_win: ClassVar[bool] = False

    # Reading a file

    def decode(self, source: bytes) -> bytes:
        """The source as UTF-8 with plain line ends."""
        return TextIOWrapper(BytesIO(source), "utf-8-sig", "replace").read().encode()

    @abstractmethod
    def parse(self, path: str, data: bytes) -> Tree:
        """The syntax tree, with `data`'s offsets."""

    @abstractmethod
    def extract(self, path: str, data: bytes) -> FileFacts:
        """Describe one file without looking at any other."""

    def token(self, node: Node, data: bytes) -> bytes | None:
        """What a node adds to a fingerprint: None to go by its children, b"" for nothing."""
        return b"" if node.type.endswith("comment") else None

    # Linking

    @abstractmethod
    def find_module(self, layout: Layout, folder: str, specifier: str) -> Value:
        """What an import in `folder` names. Depends on nothing but the layout."""

    def resolve_name(self, evaluator: Evaluator, unit: Unit, scope: Definition, name: str) -> Value:
        """What a name that is not local means in `scope`; empty if it is not defined."""
        return evaluator.own_member(unit.module, name) or evaluator.library(self, name)

    def module_member(self, evaluator: Evaluator, unit: Unit, name: str) -> Value:
        """What other files get by taking `name` from this one."""
        return evaluator.own_member(unit.module, name)

    def namespace_member(self, evaluator: Evaluator, key: str, name: str) -> Value:
        """A member of a namespace that spans files."""
        return evaluator.provided(f"{key}.{name}")

    def foreign_member(self, evaluator: Evaluator, dotted: str) -> Value:
        """What a dotted name from outside the repository is."""
        return ((EXTERNAL, 0, dotted),)

    def extension_member(self, evaluator: Evaluator, unit: Unit, receiver: Atom, name: str) -> Value:
        """A member that the receiver's type lacks but that `unit` can call on it."""
        return ()

    def has_defaults_elsewhere(self, evaluator: Evaluator, function: Definition, given: int) -> bool:
        """Whether a separate declaration, such as a prototype, lets a call give only so many arguments."""
        return False

    def trusts_guess(self, evaluator: Evaluator, member: Definition, is_on_self: bool) -> bool:
        """Whether an unknown receiver's member may be taken for this one, whose name alone fits."""
        return True

    def converts(self, evaluator: Evaluator, actual: Atom, declared: Atom) -> bool:
        """Whether the repository's own code converts a value to an unrelated type, unasked."""
        return False

    def may_convert(self, evaluator: Evaluator, actual: Atom, declared: Atom) -> bool:
        """Whether a value might pass for a type that it is not of, as by a user's own conversion."""
        return False

    def derive(self, evaluator: Evaluator, unit: Unit, symbol: Definition, topic: str) -> Value:
        """The answer to `evaluator.derived`: a question of the language's own about one symbol."""
        return ()
