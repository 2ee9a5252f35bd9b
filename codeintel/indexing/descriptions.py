"""Which frameworks' descriptions apply to a repository, and which of their rules to each file."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cache
from typing import Final

from codeintel.frameworks import description, description_names
from codeintel.indexing.digest import digest_of
from codeintel.indexing.manifest import stored_scope
from codeintel.languages import DOCUMENT, family_of
from codeintel.resources.rules import Calls, Description, Files, Rule
from codeintel_graphstore.bulk import project_texts
from codeintel_graphstore.graph import Graph
from codeintel_graphstore.model import Mark
from codeintel_graphstore.records import File
from codeintel_graphstore.resources import ResourceStore
from codeintel_graphstore.writer import Writer

NO_TABLES: Final = ("", "")  # listed with the active descriptions

Active = list[tuple[str, str]]  # each description's family and name
Near = frozenset[int] | None  # the files that may use models; None is all


def signs_in(graph: Graph, files: set[int]) -> object:
    """What these files add to the signs by which descriptions are chosen."""
    marks_in = ResourceStore(graph).marks_in
    kinds = Mark.FOREIGN_IMPORT, Mark.OPENED
    imports = {(file, text) for file in files for kind in kinds for _, text in marks_in(file, kind)}
    return imports, {(file.id, file.language) for file in graph.files_by_id(files)}


def stored_active(graph: Graph) -> Active:
    return [(family, name) for family, name in json.loads(graph.meta("descriptions"))]


def choose_active(writer: Writer) -> Active:
    """It is kept with a digest of what decides it, since loading every description would slow an update."""
    files = [file for file in writer.files() if file.is_source]
    foreign = sorted(ResourceStore(writer).foreign_imports())
    paths = "".join(f"/{file.path}\n" for file in files)
    manifests = "".join(project_texts(writer).values())
    languages = sorted({file.language or "" for file in files})
    signs_digest = digest_of(json.dumps((foreign, paths, manifests, languages)).encode())
    if writer.meta("signs") == signs_digest and writer.meta("descriptions"):
        return stored_active(writer)
    writer.set_meta(signs=signs_digest)
    imports: dict[str, list[str]] = defaultdict(list)
    for language, name in foreign:
        imports[family_of(language)].append(name)
    active = []
    for family in sorted(set(map(family_of, languages))):
        names = "".join(f"\n{name}" for name in imports[family])
        for name in description_names(family):
            each = description(family, name)
            signs = [f"\n{start}" in names for start in each.imports.split()]
            signs += [f"{end}\n" in paths for end in each.files.split()]
            signs += [f'"{package}":' in manifests for package in each.packages.split()]
            if (any(signs) or not signs) and not any(f"{end}\n" in paths for end in each.unless.split()):
                active.append((family, name))
    return active


def rules_by_file(
    graph: Graph, active: Collection[tuple[str, str]], near: Near
) -> Callable[[File], list[Rule]]:
    from codeintel.resources.data.rules import SQL_STRINGS
    from codeintel.resources.routes.clients import PATHS_IN_TESTS
    from codeintel.resources.sites import may_fit_path

    _, settings = stored_scope(graph)
    described = _described(active)
    has_server = any(each.provides == "route" for each in settings.wrappers) or any(
        rule.action is PATHS_IN_TESTS.action for _, each in described for rule in each.rules
    )
    rules = dict.fromkeys(
        (family, rule.but(in_tests=False) if rule is SQL_STRINGS and NO_TABLES in active else rule)
        for family, each in described
        if has_server or not each.is_http_client  # or its requests would lead nowhere
        for rule in each.rules
    )
    if settings.wrappers:
        from codeintel.resources import wrappers

        stated = [rule for each in settings.wrappers for rule in wrappers.rules_for(each)]
        rules |= {(family, rule): None for family, _ in active for rule in stated}

    @cache
    def rules_of(language: str, is_near: bool) -> list[Rule]:
        is_document, own = language == DOCUMENT, family_of(language)
        found = (
            rule for family, rule in rules if (isinstance(rule, Files) if is_document else family == own)
        )
        return [rule for rule in found if is_near or not _is_of_models(rule)]

    def rules_for(file: File) -> list[Rule]:
        found = rules_of(file.language or "", near is None or file.id in near)
        return [rule for rule in found if may_fit_path(rule, file.path, file.is_test)]

    return rules_for


def imports_of_orms(active: Active) -> list[str]:
    orms = (each for _, each in _described(active) if any(map(_is_of_models, each.rules)))
    return [name for each in orms for name in each.imports.split()]


def _described(active: Collection[tuple[str, str]]) -> list[tuple[str, Description]]:
    """Each with its family."""
    return [(family, description(family, name)) for family, name in active if name]


def _is_of_models(rule: Rule) -> bool:
    return isinstance(rule, Calls) and rule.of_models
