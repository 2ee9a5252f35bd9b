"""What runs JVM code from outside it: its users, if it is a library, and reflection."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import PurePosixPath

from codeintel.languages.conventions import Conventions, Repository
from codeintel_graphstore.model import EdgeKind, Flag, Kind
from codeintel_graphstore.records import Symbol

BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts", "build.xml", "BUILD", "BUILD.bazel")
_APPLICATION = re.compile(r"<packaging>war<|(?m:^\s*(id\W+|apply plugin\W+)?(application|war)\b)")
_PUBLISHED = re.compile(r"maven-publish|java-library|<distributionManagement>|maven-gpg-plugin|apply\W+false")
_ACCESSOR = re.compile(r"(get|set|is|with)[A-Z]\w*")


class JavaConventions(Conventions):
    def library_files(self, repository: Repository) -> Iterable[str]:
        is_module = any(path.endswith("module-info.java") for path in repository.files)

        @cache
        def is_application(folder: PurePosixPath) -> bool:
            build = "".join(repository.text((folder / name).as_posix()) for name in BUILD_FILES)
            if build:
                has_plugin = any(plugin in build for plugin in repository.application_plugins)
                return (has_plugin or bool(_APPLICATION.search(build))) and not _PUBLISHED.search(build)
            return is_application(folder.parent) if folder.parts else repository.has_main and not is_module

        return [path for path in repository.files if not is_application(PurePosixPath(path).parent)]

    def is_visible(self, member: Symbol) -> bool:
        return bool(member.flags & Flag.EXPORTED)

    def possible_use(self, repository: Repository, symbol: Symbol) -> str | None:
        is_accessor = symbol.flags & Flag.PROPERTY or _ACCESSOR.fullmatch(symbol.name)
        if symbol.kind == Kind.METHOD and is_accessor and not symbol.flags & (Flag.PRIVATE | Flag.STATIC):
            return "never called, but serialisers and templates find a property's accessors by reflection"
        is_observable = symbol.flags & Flag.EXPORTED and symbol.name.endswith("Property")
        if is_observable and "javafx.beans" in repository.text(symbol.path):
            return "never called, but JavaFX finds an observable property by reflection"
        if symbol.kind == Kind.CONSTANT and "@JsModule" in repository.text(symbol.path):
            return "never read, but it may be there to have a JavaScript module loaded"
        if symbol.kind == Kind.CLASS and _is_permitted(repository, symbol):
            return "never made, but its sealed base names it after `permits`"
        folder = symbol.path.rpartition("/")[0]
        if "/resources/" in symbol.path or (symbol.in_test_file and folder not in _test_folders(repository)):
            return "no test stands beside it, so it may be data that is loaded by its path"
        if symbol.flags & Flag.IMPLICIT:
            return "never named, but the language may ask for it"
        is_in_nested_class = symbol.qualname.count(".") > (symbol.kind != Kind.CLASS)
        if symbol.in_test_file and is_in_nested_class and not symbol.flags & Flag.PRIVATE:
            return "never named, but a test's nested classes are often there to be found by reflection"
        return None


def _is_permitted(repository: Repository, class_: Symbol) -> bool:
    graph, clause = repository.graph, rf"\bpermits\s[^{{;]*\b{re.escape(class_.name)}\b"
    bases = graph.symbols(base for _, base in graph.used_by([class_.node], [EdgeKind.INHERITS]))
    return any(re.search(clause, repository.text(base.path)) for base in bases.values())


@lru_cache(maxsize=1)
def _test_folders(repository: Repository) -> set[str]:
    return {s.path.rpartition("/")[0] for s in repository.symbols.values() if s.flags & Flag.TEST}


CONVENTIONS = JavaConventions()
