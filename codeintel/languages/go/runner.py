"""Go's test runner."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeintel.languages.runner import Chosen, Runner

if TYPE_CHECKING:
    from collections.abc import Sequence


class GoTest(Runner):
    name = "go"
    command = "go test"
    nothing = ("-run=^$", "errors")  # a standard package, since the root may hold none of ours
    runs_whole_folders = True

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        packages = dict.fromkeys(f"./{path}".rpartition("/")[0] for path, _ in chosen)
        names = dict.fromkeys(test for _, tests in chosen for test in tests)
        # One pattern serves all packages. A suite's method is run by a function of another name.
        if all(tests for _, tests in chosen) and not any("." in name for name in names):
            return [*packages, f"-run=^({'|'.join(names)})$"]
        return [*packages]


RUNNERS = (GoTest,)
