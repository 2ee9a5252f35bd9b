"""What is known of frameworks: a folder for each family of languages, and in it a file for each `FRAMEWORK`.

`standard.py` describes the language's own library. A description is data, and loads no grammar.
"""

import os
from functools import cache
from importlib import import_module

from codeintel.frameworks.description import Framework
from codeintel.languages import family_of


@cache
def frameworks_of(language: str) -> tuple[Framework, ...]:
    """A file whose name starts with `_` is code that a description refers to."""
    family = family_of(language)
    names = sorted(os.listdir(os.path.join(os.path.dirname(__file__), family)))
    stems = (name.removesuffix(".py") for name in names if name.endswith(".py") and name[0] != "_")
    return tuple(import_module(f"{__name__}.{family}.{stem}").FRAMEWORK for stem in stems)
