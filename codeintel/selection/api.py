"""The part of `Project` that selects tests."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from codeintel.errors import CodeIntelError
from codeintel.workspace import Workspace

if TYPE_CHECKING:
    from codeintel.selection.report import Selection


class Selecting(Workspace):
    def tests(
        self,
        *targets: str,
        diff: str | None = None,
        staged: bool = False,
        direct: bool = False,
        coverage: str | os.PathLike[str] | None = None,
        runner: str | None = None,
        limit: int | None = None,
    ) -> Selection:
        """The tests to run for some targets, for the changes since `diff` ("HEAD", say) or for those staged.

        `direct` keeps those with a call chain. `coverage` is a coverage.py data file with per-test
        contexts, relative to the root. `runner` keeps the tests that this runner can run.
        """
        from codeintel.selection import subjects
        from codeintel.selection.selector import Selector
        from codeintel.selection.settings import SelectionSettings

        if bool(targets) == (diff is not None or staged):
            raise CodeIntelError("name some targets, or else use --diff or --staged")
        if limit is not None and limit < 1:
            raise CodeIntelError(f"limit must be at least 1, not {limit}")
        settings = self.settings.section("tests", SelectionSettings)
        recording = Path(self.root, coverage) if coverage is not None else None
        with subjects.named(self, targets) if targets else subjects.changed(self, diff, staged) as subject:
            selector = Selector(subject.graph, self.root, settings, runner)
            selector.select(subject, direct=direct, coverage=recording)
            return selector.result(limit)
