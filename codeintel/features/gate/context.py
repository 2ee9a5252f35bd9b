"""What the gate judges: a change, with the graphs on both sides of it."""

from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager, ExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

from codeintel.analysis.liveness.results import DeadSymbol
from codeintel.analysis.risk import Risk
from codeintel.changes.analysed_diff import AnalysedDiff
from codeintel.changes.diffs import Diff
from codeintel.changes.symbol_table import SymbolTable
from codeintel.features.gate.edits import Edits
from codeintel.features.gate.exemptions import Exemptions
from codeintel.features.gate.settings import CheckSettings
from codeintel.indexing.answers import CachedAnswer
from codeintel.indexing.workspace import Workspace
from codeintel.model import ids
from codeintel_graphstore.graph import Graph

if TYPE_CHECKING:
    from codeintel.repositories.others import Others


class HasRisk(Protocol):
    risk: Risk


OthersOf = Callable[[Diff], AbstractContextManager["Others | None"]]
ImpactOf = Callable[[AnalysedDiff, "Others | None"], HasRisk]
# From a graph, and what was laid over the working tree to make it, to its dead code outside the baseline.
DeadIn = Callable[[Graph, Mapping[str, bytes | None], "Others | None"], list[DeadSymbol]]


class Context:
    def __init__(
        self,
        workspace: Workspace,
        change: AnalysedDiff,
        policy: CheckSettings,
        whole: bool,
        copies: ExitStack,
        left_out: Collection[str],
        packages: Collection[str],
    ) -> None:
        """With `whole`, what was already wrong before the change counts too."""
        self.workspace = workspace
        self.root = workspace.root
        self.change = change
        self.policy = policy
        self.whole = whole
        self.left_out = left_out  # by a sparse checkout
        self.notes: list[str] = []
        self.others: Others | None = None
        self._copies = copies
        self._packages = packages  # to be added to both graphs
        self.after = self._with_packages(SymbolTable(change.present), change.diff.contents())
        self.edits = Edits(change)
        self.exemptions = Exemptions(change.present)
        changes = change.changes
        self._changed_lines = {file.path: file.lines for file in changes.files}
        self.renames = {file.old_path: file.path for file in changes.files} | changes.renumbered
        self.renames |= {c.old_id: c.id for c in changes.symbols if c.old_id and c.change != "deleted"}

    @cached_property
    def before(self) -> SymbolTable:
        """Slow, so it is made only to see whether something wrong is new."""
        if not self.change.diff.files:
            return self.after
        contents = self.change.diff.base_contents()
        return self._with_packages(
            SymbolTable(self.change.present).with_contents(contents, self._copies), contents
        )

    def _with_packages(self, table: SymbolTable, contents: Mapping[str, bytes | None]) -> SymbolTable:
        if not self._packages:
            return table
        from codeintel.dependencies.inventory import Inventory
        from codeintel.dependencies.nodes import with_packages

        inventory = Inventory(self.workspace, contents)
        return SymbolTable(self._copies.enter_context(with_packages(table.graph, inventory, self._packages)))

    def of_base(self, question: object, work: Callable[[], Any]) -> Any:
        """What `work` finds out from `before`, as JSON. It is kept, as one base sees many checks."""
        cached, answers = self._kept
        if (key := ascii(question)) not in answers:
            answers[key] = work()
            cached.write(answers)
        return answers[key]

    @cached_property
    def _kept(self) -> tuple[CachedAnswer, dict[str, Any]]:
        given = self.change.diff.base, self.workspace.settings.index, self.policy
        cached = CachedAnswer(self.workspace, "gate", given)
        return cached, cached.read() or {}

    def path_of(self, name: str) -> str:
        """Where a finding about this id lies."""
        if not ids.is_resource(name):
            return ids.path_of(name)
        resource = SymbolTable(self.change.graph).get(name) or self.after.get(name)
        return resource.path if resource else name

    def is_changed(self, path: str, line: int) -> bool:
        return any(first <= line <= last for first, last in self._changed_lines.get(path, ()))

    def now(self, old: str) -> str:
        """What an id or a path of the base has become."""
        return self.renames.get(old, old)


def options_for(diff: Diff) -> str:
    """Those that name it on a command line. They give a commit, as a branch's name may mean nothing there."""
    since = f"--diff {(diff.tip or diff.base or 'HEAD')[:12]}"
    if diff.side != "staged":
        return since
    return f"--staged {since}" if diff.revision else "--staged"
