"""The test runners of PHP: PHPUnit, and Pest, which is built on it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeintel.languages.runner import Chosen, Runner

if TYPE_CHECKING:
    from collections.abc import Sequence


class PhpUnit(Runner):
    name = "phpunit"
    command = "vendor/bin/phpunit"
    nothing = ("--version",)  # a filter that matches no test is a failure
    set_up_files = ("bootstrap.php", "Pest.php")

    def is_used(self, path: str) -> bool:
        return (self.root / "tests" / "Pest.php").is_file() == (self.name == Pest.name)

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        """Before version 10 PHPUnit runs only the first of several paths, so they go in one filter."""
        if len(chosen) == 1:
            return [chosen[0].path]
        classes = dict.fromkeys(
            name.partition(".")[0] for path, tests in chosen for name in tests or [path.rpartition("/")[2]]
        )
        return ["--filter", f"/({'|'.join(classes)})::/"]


class Pest(PhpUnit):
    name = "pest"
    command = "vendor/bin/pest"

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        return [each.path for each in chosen]


RUNNERS = (PhpUnit, Pest)
