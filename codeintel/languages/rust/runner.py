"""Rust's test runner."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeintel.languages.runner import Chosen, Runner

if TYPE_CHECKING:
    from collections.abc import Sequence


class Cargo(Runner):
    name = "cargo"
    command = "cargo test"
    nothing = ("--help",)

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        """A filter runs every test whose path holds it."""
        filters = [
            text
            for path, tests in chosen
            for text in [test.replace(".", "::") for test in tests] or [_module_filter(path)]
        ]
        if all(filters):
            return ["--workspace", "--", *dict.fromkeys(filters)]
        steps = [f"/{path}".removesuffix(".rs").split("/") for path, _ in chosen]
        if all(each[-2] == "tests" and "src" not in each for each in steps):
            return ["--workspace", *dict.fromkeys(f"--test={each[-1]}" for each in steps)]
        return ["--workspace"]


def _module_filter(path: str) -> str:
    """Empty for a file that may be a crate's root, whose tests have no common prefix."""
    *folders, name = path.removesuffix(".rs").removesuffix("/mod").split("/")
    return f"{name}::" if "src" in folders and folders[-1] != "bin" and name not in ("lib", "main") else ""


RUNNERS = (Cargo,)
