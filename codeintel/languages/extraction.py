"""One file's bytes to its facts, in whichever language it is."""

from codeintel.errors import UnindexableError
from codeintel.facts import FileFacts
from codeintel.languages import language_of, load
from codeintel.languages.language import Language
from codeintel.languages.parsing import deep_recursion


def language_for(path: str) -> Language:
    name = language_of(path)
    if name is None:
        raise UnindexableError("not in a supported language")
    return load(name)


def extract(path: str, source: bytes) -> FileFacts:
    language = language_for(path)
    try:
        with deep_recursion():
            return language.extract(path, language.decode(source))
    except RecursionError:
        raise UnindexableError("nested too deeply (the limit is about 2,000 levels)") from None
