"""One file's bytes to its facts, in whichever language it is."""

from codeintel.languages import language_of, load
from codeintel.linking.language import Language
from codeintel.model.errors import UnindexableError
from codeintel.model.facts import FileFacts
from codeintel.model.interpreter import deep_recursion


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
