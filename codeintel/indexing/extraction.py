"""One file's bytes to its facts, in whichever language it is."""

from functools import cache

from codeintel.frameworks import frameworks_of
from codeintel.indexing.text_marks import add_marks
from codeintel.languages import language_of, load
from codeintel.languages.conventions import conventions_of
from codeintel.linking.language import Idioms, Language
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
    data = language.decode(source)
    try:
        with deep_recursion():
            facts = language.extract(path, data, _idioms_of(language.name))
    except RecursionError:
        raise UnindexableError("nested too deeply (the limit is about 2,000 levels)") from None
    add_marks(facts, data, loaded_by_path=conventions_of(language.name).loaded_by_path)
    return facts


@cache
def load_for_linking(language: str) -> Language:
    return load(language).with_idioms(_idioms_of(language))


@cache
def _idioms_of(language: str) -> Idioms:
    frameworks = frameworks_of(language)
    meanings = {name: meaning for each in frameworks for name, meaning in each.meanings.items()}
    return Idioms(meanings, tuple(each.plugin for each in frameworks if each.plugin))
