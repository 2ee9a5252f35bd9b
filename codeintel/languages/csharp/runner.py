"""`dotnet test`, which takes one filter for xUnit, NUnit and MSTest alike."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from codeintel.languages.runner import Chosen, Runner

if TYPE_CHECKING:
    from collections.abc import Sequence

_CLASS: Final = re.compile(r"(?m)^[ \t]*(?:\[[^\n]*\][ \t]*)?(?:[a-z]+ +)*(?:class|record) +(\w+)")


class Dotnet(Runner):
    name = "dotnet"
    command = "dotnet test"
    nothing = ("--filter", "FullyQualifiedName=NoTestIsAffected")

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        # Whole classes, by part of their name: a fixture's arguments come between it and the method's.
        classes = dict.fromkeys(name for each in chosen for name in self._classes(each))
        return ["--filter", "|".join(f"FullyQualifiedName~{name}" for name in classes)]

    def _classes(self, chosen: Chosen) -> list[str]:
        if chosen.tests:
            return [test.rpartition(".")[0].rpartition(".")[2] or test for test in chosen.tests]
        return _CLASS.findall(self.read_text(chosen.path)) or ["."]  # every test's name has a dot


RUNNERS = (Dotnet,)
