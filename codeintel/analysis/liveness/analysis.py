"""Finding dead code in any graph: the index, or an overlay of another revision."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Final

from codeintel.analysis.liveness import entries, exposure
from codeintel.analysis.liveness.doubts import Doubts
from codeintel.analysis.liveness.findings import findings
from codeintel.analysis.liveness.lookups import Lookups
from codeintel.analysis.liveness.mentions import Mentions
from codeintel.analysis.liveness.reach import ALIVE, Cause, Reach
from codeintel.analysis.liveness.results import DeadCode, Why
from codeintel.analysis.liveness.settings import DeadSettings
from codeintel.analysis.liveness.skimming import skim
from codeintel.analysis.liveness.texts import Texts
from codeintel.analysis.liveness.web import Web, closure
from codeintel.indexing.answers import CachedAnswer
from codeintel.indexing.workspace import Workspace
from codeintel_graphstore.graph import Graph

_TESTED: Final = Cause(Why.TESTS, "only tests use it")


def find_dead(
    graph: Graph, root: Path, settings: DeadSettings, contents: Mapping[str, bytes | None] | None = None
) -> DeadCode:
    """For the graph of an overlay, `contents` is what was laid over the index."""
    return Analysis(graph, settings, Texts(root, contents)).result()


def analysis_of(workspace: Workspace, graph: Graph, texts: Texts) -> "Analysis":
    """Of the working tree, skimming again only the files that have changed."""
    settings = workspace.settings.section("dead", DeadSettings)
    return Analysis(graph, settings, texts, CachedAnswer(workspace, "deadcode-skims", None))


def left_dead(workspace: Workspace, graph: Graph, deleted: Collection[int]) -> DeadCode:
    """What deleting these symbols, and all inside them, would newly leave dead or uncertain."""
    analysis = analysis_of(workspace, graph, Texts(workspace.root))
    members = {owner: [each.node for each in inside] for owner, inside in analysis.web.members.items()}
    gone = closure([*deleted, *(member.node for member in graph.members(*deleted))], members)
    before, after = analysis.result(), analysis.result(without=gone)
    dead = {finding.id for finding in before.dead}
    listed = dead | {finding.id for finding in before.uncertain}
    return DeadCode(
        [finding for finding in after.dead if finding.id not in dead],
        [finding for finding in after.uncertain if finding.id not in listed],
    )


class Analysis:
    def __init__(
        self, graph: Graph, settings: DeadSettings, texts: Texts, cached: CachedAnswer | None = None
    ) -> None:
        web = self.web = Web(graph, settings, texts.text)
        skims = skim(web, texts, cached)
        self._mentions = Mentions(web, texts, skims)
        self._entries = entries.entry_points(web, skims)
        self._tests = entries.tests(web)
        self._public = exposure.public_surface(web)
        self._handed_out = exposure.handed_out(web, self._public)

    def result(self, without: Collection[int] = ()) -> DeadCode:
        reach = Reach(self.web, without)
        lookups, doubts = Lookups(self.web, reach), Doubts(self.web, reach, self._mentions)

        def doubt_everything(*, in_tests: bool) -> None:
            _until_settled(reach, lookups.follow, lambda: doubts.raise_all(in_tests=in_tests))

        self._run_the_product(reach)
        _until_settled(reach, lookups.follow_certain)
        self._open_to_outsiders(reach)
        # Before the tests, so that "only tests use it" is never said of what the product may use.
        doubt_everything(in_tests=False)
        doubted_in_tests = self._run_the_tests(reach)
        _until_settled(reach, lambda: lookups.follow_certain(_TESTED))
        tested = set(reach.causes)
        for node, cause in doubted_in_tests.items():
            reach.enter([node], cause)
        reach.spread()
        doubt_everything(in_tests=True)
        return findings(self.web, reach, tested, {symbol.node for symbol in self._public})

    def _modules(self, *, in_tests: bool) -> list[int]:
        return [module.node for module in self.web.modules if module.in_test_file == in_tests]

    def _run_the_product(self, reach: Reach) -> None:
        reach.run(self._modules(in_tests=False), ALIVE)
        reach.enter((each.node for each in self._entries if not each.in_test_file), ALIVE)
        reach.spread()
        for symbol in self._mentions.used_in_text(reach.causes):
            reach.offer(symbol.node, ALIVE)
        reach.spread()

    def _open_to_outsiders(self, reach: Reach) -> None:
        for symbols, reason in (
            (self._public, "public"),
            (self._handed_out, "public, in a class that the API may hand out"),
        ):
            for symbol in self.web.in_place(each for each in symbols if each.node not in reach.causes):
                reach.offer(symbol.node, Cause(Why.PUBLIC, reason, symbol.node))
            reach.spread()

    def _run_the_tests(self, reach: Reach) -> dict[int, Cause]:
        """Returns the test code that the product might reach, to be entered once the tests are settled."""
        held = reach.admit_tests()
        reach.run(self._modules(in_tests=True), _TESTED)
        reach.enter([*self._tests, *(each.node for each in self._entries)], _TESTED)
        reach.enter((node for node, cause in held.items() if cause.why != Why.UNSEEN), _TESTED)
        reach.spread()
        return held


def _until_settled(reach: Reach, *steps: Callable[[], None]) -> None:
    size = -1
    while size != len(reach.causes):
        size = len(reach.causes)
        for step in steps:
            step()
            reach.spread()
