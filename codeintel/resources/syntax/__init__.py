"""For each language, a file with the `SYNTAX` by which rules see its trees."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec

from codeintel.resources.forms import Syntax


@cache
def syntax_of(language: str) -> Syntax | None:
    name = f"{__name__}.{language}"
    if not find_spec(name):
        return None
    syntax: Syntax = import_module(name).SYNTAX
    return syntax._replace(
        forms={each: read for types, read in syntax.forms.items() for each in types.split()}
    )
