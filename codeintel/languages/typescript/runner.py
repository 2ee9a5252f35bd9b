"""The test runners of JavaScript: Vitest, Jest, Mocha and Node's own. Each is given whole files."""

from __future__ import annotations

import os
import posixpath
import re
from typing import TYPE_CHECKING, ClassVar, Final

from codeintel.languages.runner import NO_SUCH_TEST, Chosen, Runner
from codeintel.model.paths import folders_up

if TYPE_CHECKING:
    from collections.abc import Sequence
    from pathlib import Path

_TEST_NAME: Final = r"[._-](test|spec|cy)\.[cm]?[jt]sx?$"
_SETTINGS: Final = re.compile(r"package\.json|(jest|vitest|vite)\.(config|workspace)\..+|\.mocharc\..+")
# The value of a setting or an option that names files to run first: a list, or one word.
_PRELOADED: Final = re.compile(
    r"""(?:\b(?:setupFiles\w*|global(?:Setup|Teardown)|testEnvironment)["']?\s*:|--(?:require|import|file)\b=?"""
    r"""| -r )\s*(\[[^\]]*|\w[\w.]*\([^)]*|\S+)"""
)
_FILE_NAME: Final = re.compile(r"[\w@./-]+")
_EXTENSION: Final = re.compile(r"(/index)?\.[cm]?[jt]sx?$")


class _JavaScript(Runner):
    set_up_files = ("*[.-]setup.*", "setup.*", "setupTests.*", "setup-*", ".mocharc.*", "hooks.*")
    module: ClassVar[str]  # that its tests may import
    in_manifest: ClassVar[bytes]  # a pattern for a package.json that uses it

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._in_manifest: dict[str, str] = {}  # by folder: the name of a runner, if there is one
        self._preloaded: dict[str, set[str]] = {}

    def preloads(self, path: str) -> bool:
        stem = _EXTENSION.sub("", path)
        for folder in folders_up(posixpath.dirname(path)):
            if folder not in self._preloaded:
                self._preloaded[folder] = self._named_by_settings(folder or ".")
            if stem in self._preloaded[folder]:
                return True
        return False

    def _named_by_settings(self, folder: str) -> set[str]:
        """The files, without their extensions, that the settings in a folder have run first."""
        values: list[str] = []
        for name in filter(_SETTINGS.fullmatch, next(os.walk(self.root / folder), ("", [], []))[2]):
            text = self.read_text(f"{folder}/{name}")
            # Mocha's own file holds little else, and may be YAML.
            values += [text] if name.startswith(".mocharc") else _PRELOADED.findall(text)
        names = _FILE_NAME.findall(" ".join(values))
        return {_EXTENSION.sub("", posixpath.normpath(f"{folder}/{name}")) for name in names}

    def is_used(self, path: str) -> bool:
        """The runner that the file imports; else the one in the nearest package.json that names any."""
        source = self.read(path)
        for runner in RUNNERS:
            module = runner.module.encode()
            # The pattern is slow, and few files hold the name at all.
            if module in source and re.search(rb"""(from|require\()\s*["']%s["']""" % module, source):
                return runner.name == self.name
        for folder in folders_up(posixpath.dirname(path)):
            if folder not in self._in_manifest:
                manifest = self.read(f"{folder or '.'}/package.json")
                named = [runner.name for runner in RUNNERS if re.search(runner.in_manifest, manifest)]
                self._in_manifest[folder] = named[0] if named else ""
            if self._in_manifest[folder]:
                return self._in_manifest[folder] == self.name
        return self.name == NodeTest.name

    def collects(self, path: str) -> bool:
        """Those that the extractor saw declare tests are known already; others may do so through a helper."""
        return re.search(_TEST_NAME, path) is not None

    def loads(self, path: str) -> bool:
        return (
            re.search(r"(^|/)((jest|vitest)[.-](setup|config)|setupTests|setup-jest)\.\w+$", path) is not None
        )


class Vitest(_JavaScript):
    name = "vitest"
    command = "npx vitest run"
    nothing = ("--passWithNoTests", NO_SUCH_TEST)
    module = "vitest"
    in_manifest = rb'"vitest[" ]'

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        """It runs the files whose paths hold an argument, so a piece that a shell leaves alone will do."""
        return list(dict.fromkeys(max(re.split(r"[\s*?\[]", each.path), key=len) for each in chosen))


class Jest(_JavaScript):
    name = "jest"
    command = "npx jest"
    nothing = ("--passWithNoTests", NO_SUCH_TEST)
    module = "@jest/globals"
    in_manifest = rb'"(jest|ts-jest|react-scripts)[" ]'

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        """It takes patterns, in which a dot stands for whatever else would have a meaning."""
        return [re.sub(r"[^\w/-]", ".", each.path) for each in chosen]


class Mocha(_JavaScript):
    name = "mocha"
    command = "npx mocha"
    nothing = ("--version",)
    module = "mocha"
    in_manifest = rb'"mocha[" ]'


class NodeTest(_JavaScript):
    name = "node"
    command = "node --test"
    nothing = ("--version",)
    module = "node:test"
    in_manifest = rb"(node|tsx)\b[^\n]* --test\b"


RUNNERS: Final[tuple[type[_JavaScript], ...]] = (Vitest, Jest, Mocha, NodeTest)
