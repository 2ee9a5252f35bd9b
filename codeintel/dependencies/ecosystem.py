"""What every package manager's files are read into, and what each one's module has to say."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

from codeintel_graphstore.graph import Graph


class Role:
    """Why a manifest names a package."""

    RUNTIME = "runtime"
    DEVELOPMENT = "development"
    OPTIONAL = "optional"
    PEER = "peer"  # whoever installs this package has to supply it
    TOOL = "tool"  # it is run or loaded, and not imported: a build's plugin, a driver
    PIN = "pin"  # it only sets the version of what something else asks for


class Dependency(NamedTuple):
    name: str  # in its registry; for Maven and Gradle, `group:artifact`
    version: str  # as written: a version, a range, or nothing
    line: int
    role: str = Role.RUNTIME
    alias: str = ""  # the name that the manifest gives it for the code's use, if another


class Manifest(NamedTuple):
    """The name and version are empty if they are not written in this file, or are computed."""

    name: str
    version: str
    dependencies: list[Dependency]
    provides: tuple[str, ...] = ()  # the crate or namespaces that it says its code is imported by


class Locked(NamedTuple):
    """One version of a package, as a lock file or its installed metadata describes it."""

    name: str
    version: str
    needs: Sequence[str] = ()
    peers: Sequence[str] = ()  # what it expects the project to declare
    imports: Sequence[str] = ()  # the names that code imports it by
    is_loaded: bool = False  # as a plug-in is, without being imported
    has_commands: bool = False


class Ecosystem:
    family: ClassVar[str]  # of the languages that import its packages
    loaded: ClassVar[str] = "(?!)"  # a pattern for the packages that work without being imported
    extras: ClassVar[str] = "(?!)"  # and for those that others often use if they are installed
    needs_import: ClassVar[bool] = False  # code can't just spell out a package's names
    shares_names: ClassVar[bool] = False  # one package's names may lie among another's
    opens_namespaces: ClassVar[bool] = False  # an import may bring in names that it does not list
    patches: ClassVar[bool] = False  # any package may add methods to classes that are not its own
    is_local: ClassVar[bool] = False  # a manifest serves only the code below it
    pins_indirect: ClassVar[bool] = True  # a package that another needs may be declared only for its version

    def manifest(self, name: str, text: str) -> Manifest:
        """Given the file's name, without its folder. Raises ValueError if it is broken."""
        raise NotImplementedError

    def lock(self, name: str, text: str) -> Iterable[Locked]:
        """As `manifest`."""
        return ()

    def installed(self, folder: Path, packages: Collection[str]) -> Iterable[Locked]:
        """What is installed beside a manifest says of itself. At least these packages are looked for."""
        return ()

    def names(self, package: str) -> tuple[list[str], list[str]]:
        """The names that it is usually imported by, and guesses.

        `*.word` is any name with that part that has no other owner, and `start.*.word` any below that start.
        """
        return [package], []

    def wildcard_imports(self, graph: Graph, text: Callable[[str], str]) -> Mapping[int, Sequence[str]]:
        """By file, the namespaces that are open there although the index has no import of them."""
        return {}

    def paths_in(self, path: str, text: Callable[[str], str]) -> Iterable[tuple[str, int]]:
        """The start and the line of each qualified name in a file, where the index may lack some."""
        return ()

    def key(self, package: str) -> str:
        """The same for all spellings of one package's name."""
        return package.lower()


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def line_of(text: str, *words: str) -> int:
    """That of the last of these whole words, each looked for after the one before. Parsers give no lines."""
    at = 0
    for word in words:
        start = text.find(word, at)
        while start >= 0 and not _stands_alone(text, start, start + len(word)):
            start = text.find(word, start + 1)
        at = max(at, start)
    return line_at(text, at)


def _stands_alone(text: str, start: int, end: int) -> bool:
    before = text[max(0, start - 200) : start].rpartition("\n")[2]
    return not re.search(r"[\w/@-]$|^\s*#", before) and not re.match(r"[\w/-]", text[end : end + 1])


def as_utf8_xml(text: str) -> bytes:
    """Less the declaration, which may name the encoding that the text had."""
    return re.sub(r"^<\?xml[^>]*>", "", text).encode()


def listed(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def string(value: object) -> str:
    return value if isinstance(value, str) else ""
