"""What the gate judges: a change, with the graphs on both sides of it."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import cached_property
from typing import Any

from codeintel.changes.findings import Directory
from codeintel.changes.study import Change
from codeintel.gate.edits import Edits
from codeintel.gate.settings import CheckSettings
from codeintel.indexing.version import index_version
from codeintel.memo import Memo, code_stamp
from codeintel.workspace import Workspace
from graphstore.graph import Graph


class Case:
    def __init__(
        self, workspace: Workspace, change: Change, policy: CheckSettings, whole: bool, copies: ExitStack
    ) -> None:
        """With `whole`, what was already wrong before the change counts too."""
        self.workspace = workspace
        self.root = workspace.root
        self.change = change
        self.policy = policy
        self.whole = whole
        self.notes: list[str] = []
        self.after = Directory(change.present)
        self.edits = Edits(change)
        self._copies = copies
        changes = change.changes
        self.renames = {file.old_path: file.path for file in changes.files} | changes.renumbered
        self.renames |= {c.old_id: c.id for c in changes.symbols if c.old_id and c.change != "deleted"}

    @cached_property
    def before(self) -> Directory:
        """Slow, so it is made only to see whether something wrong is new."""
        if not self.change.diff.files:
            return self.after
        from codeintel.indexing.overlay import overlay

        copy = overlay(self.after.graph.connection, self.change.diff.base_contents(), final=True)
        return Directory(Graph(self._copies.enter_context(closing(copy))))

    def of_base(self, question: object, work: Callable[[], Any]) -> Any:
        """What `work` finds out from `before`, as JSON. It is kept, as one base sees many checks."""
        memo, answers = self._kept
        if (key := ascii(question)) not in answers:
            answers[key] = work()
            memo.keep(answers)
        return answers[key]

    @cached_property
    def _kept(self) -> tuple[Memo, dict[str, Any]]:
        code = code_stamp("gate")
        given = self.change.diff.base, self.workspace.settings.index, self.policy, index_version(), code
        memo = Memo(self.workspace, "gate", given)
        return memo, memo.recall() or {}

    def now(self, old: str) -> str:
        """What an id or a path of the base has become."""
        return self.renames.get(old, old)
