"""Rust's test runner."""

from __future__ import annotations

import posixpath
import re
from functools import cache
from typing import TYPE_CHECKING, Any, Final

from codeintel.languages.manifests import strings_in, table
from codeintel.languages.runner import MAX_NAMED_TESTS, Chosen, Launch, Runner
from codeintel.languages.rust.manifests import Manifest
from codeintel.languages.rust.names import DOCTESTS, UNNAMED_TESTS
from codeintel.model.paths import folders_up
from codeintel_graphstore.walks import closure

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from pathlib import Path


_ATTRIBUTES: Final = r"(?:[ \t]*(?:#\[.*\]|//.*)\s)*+"
_MODULE_FILE: Final = re.compile(rf"(?m)^({_ATTRIBUTES})([ \t]*)((?:#\[.*\] *)?)(?:pub\S* +)?mod +(\w+) *;")
_PATH: Final = re.compile(r'\bpath\s*=\s*"([^"]+)"')
_ON_TESTS: Final = re.compile(r"#!\[cfg\(.*|(?:#\[.*\]\s*)+(?:mod \w*test\w*)?")
_FEATURE: Final = re.compile(r"#!?\[cfg\((?!.*\b(?:not|any)\()(.*)")
# Cargo and rustup look for these from the working folder.
_LOCAL_SETTINGS: Final = (".cargo", "rust-toolchain.toml", "rust-toolchain")


class Cargo(Runner):
    name = "cargo"
    command = "cargo test"
    nothing = ("--help",)

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._manifest = cache(self._read_manifest)
        self._declared_in = cache(self._read_modules)

    def launch(self, path: str) -> Launch:
        home, target = self._workspace(self._package(path).folder), self._target(path)
        # The tests of examples and benchmarks run only when they are asked for.
        options = (target,) if target.startswith(("--example", "--bench")) else ()
        if not home or any((self.root / home / name).exists() for name in _LOCAL_SETTINGS):
            return Launch(home, options=options)
        return Launch(options=(f"--manifest-path={home}/Cargo.toml", *options))

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        """A filter runs every test whose path holds it."""
        features = sorted({each for one in chosen for each in self._features(one.path)})
        options = ["--workspace", *([f"--features={','.join(features)}"] if features else [])]
        filters = dict.fromkeys(text for each in chosen for text in self._filters(each))
        if all(filters):
            return [*options, "--", *filters]
        targets = dict.fromkeys(self._target(each.path) for each in chosen)
        return [*options, *targets] if all(each.startswith("--test=") for each in targets) else options

    def _filters(self, chosen: Chosen) -> Iterator[str]:
        path, tests = chosen.path, chosen.tests
        # No filter stands for all of a library's root, and without one every test would run.
        if not (tests or self._prefix(path) or self._target(path)) and len(chosen.known) <= MAX_NAMED_TESTS:
            tests = chosen.known
        if DOCTESTS in tests or (not tests and b"```" in self.read(path)):
            yield posixpath.basename(path)  # which is in the name of each doctest
        if not tests:
            yield self._prefix(path)
        for *modules, name in (test.split(".") for test in tests if test != DOCTESTS):
            inner = "".join(f"{each}::" for each in modules)
            yield self._prefix(path) + inner if name.endswith(UNNAMED_TESTS) else inner + name

    # Modules

    def _read_modules(self, folder: str) -> dict[str, tuple[str, re.Match[str]]]:
        """For each file that this folder's files declare as a module, the one that does, and how."""
        found = {}
        for name in self.files_in(folder):
            parent = posixpath.join(folder, name)
            for line in _MODULE_FILE.finditer(self.read_text(parent)) if name.endswith(".rs") else ():
                homes = (".", name.removesuffix(".rs"))
                usual = [f"{home}/{line[4]}{end}" for home in homes for end in (".rs", "/mod.rs")]
                for each in _PATH.findall(line[0]) or usual:
                    found[posixpath.normpath(posixpath.join(folder, each))] = parent, line
        return found

    def _declarations(self, path: str) -> Iterator[tuple[str, re.Match[str]]]:
        """From the file's own to the one in its crate's root, as far as they are found."""
        seen = {path}
        while True:
            folder = posixpath.dirname(path)
            near = (self._declared_in(each).get(path) for each in (folder, posixpath.dirname(folder)))
            found = next((each for each in near if each and each[0] not in seen), None)
            if not found:
                return
            yield found
            seen.add(path := found[0])

    def _prefix(self, path: str) -> str:
        """What the paths of the file's tests all hold. Empty for a crate's root."""
        prefix = ""
        for _, line in self._declarations(path):
            prefix = f"{line[4]}::{prefix}"
            if line[2]:
                break  # it is inside a module whose name is not read
        return prefix

    # Packages

    def _read_manifest(self, folder: str) -> Manifest:
        return Manifest(folder, self.read_text(posixpath.join(folder, "Cargo.toml")))

    def _around(self, path: str) -> Iterator[Manifest]:
        return (each for each in map(self._manifest, folders_up(posixpath.dirname(path))) if each.data)

    def _package(self, path: str) -> Manifest:
        return next(self._around(path), self._manifest(""))

    def _workspace(self, package: str) -> str:
        """The folder of the manifest whose `--workspace` takes in the package."""
        for each in self._around(posixpath.join(package, "Cargo.toml")):
            if "workspace" in each.data:
                left_out = strings_in(table(each.data, "workspace").get("exclude"))
                folders = [posixpath.normpath(posixpath.join(each.folder, one)) for one in left_out]
                return package if any(f"{package}/".startswith(f"{one}/") for one in folders) else each.folder
        return package

    def _listed(self, path: str) -> tuple[str, dict[str, Any]]:
        """The kind and the settings of the target that the file is in. No kind for a library or program."""
        path = [path, *(parent for parent, _ in self._declarations(path))][-1]
        package = self._package(path)
        local = posixpath.relpath(path, package.folder or ".")
        usual = re.fullmatch(r"(test|example|bench)e?s/([^/]+)(?:\.rs|/main\.rs)", local)
        for kind in ("test", "example", "bench"):
            listed = package.data.get(kind)
            for each in map(table, listed if isinstance(listed, list) else ()):
                is_usual = usual and usual.groups() == (kind, each.get("name"))
                if posixpath.normpath(str(each["path"])) == local if "path" in each else is_usual:
                    return kind, each
        return (usual[1], {"name": usual[2]}) if usual else ("", {})

    def _target(self, path: str) -> str:
        kind, settings = self._listed(path)
        return f"--{kind}={settings.get('name')}" if kind else ""

    def _features(self, path: str) -> set[str]:
        """Those without which the file's tests are not built, and that its package does not always have."""
        package, text = self._package(path), self.read_text(path)
        attributes = [each for each in _ON_TESTS.findall(text) if each[1] == "!" or "test" in each]
        attributes += [line[0] for _, line in self._declarations(path)]
        conditions = _FEATURE.findall("\n".join(attributes))
        wanted = set(re.findall(r'\bfeature *= *"([^"]+)"', " ".join(conditions)))
        wanted.update(strings_in(self._listed(path)[1].get("required-features")))
        declared = table(package.data, "features")
        usual = closure(["default"], lambda level: strings_in([declared.get(each) for each in level]))
        known = (wanted - usual) & {*declared, *package.dependencies}
        return {f"{package.package}/{each}" for each in known}


RUNNERS = (Cargo,)
