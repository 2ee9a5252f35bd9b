"""What a framework adds to the reading and linking of Ruby, beyond `Idioms.meanings`."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from tree_sitter import Node

from codeintel.linking.language import Idioms

if TYPE_CHECKING:
    from codeintel.languages.ruby.reader import RubyReader

Arguments = Sequence[Node]
# Reads a call, of that name, that declares something. Returns its value, or None to have it read as a call.
Macro = Callable[["RubyReader", str, Node, Arguments], int | None]


class Plugin(NamedTuple):
    macros: Mapping[str, Macro]  # of a class's body
    read_bare_call: Callable[["RubyReader", str, Node, Arguments], None]  # any call without a receiver
    read_call_on: Callable[["RubyReader", str, Node, Node], None]  # any other: name, receiver, site
    mixes_into: Callable[[str, str], bool]  # whether the code of that file can call that module's methods
    model_bases: tuple[str, ...]  # their subclasses answer as a collection of their instances does
    finder_prefixes: tuple[str, ...]  # start the names of more methods that give one element
    common_members: frozenset[str]  # as for a `Language`


@cache
def plugins_of(idioms: Idioms) -> tuple[Plugin, ...]:
    return tuple([load() for load in idioms.plugins])
