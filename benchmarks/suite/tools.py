"""What to type to make each tool do each job."""

import json
import shutil
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from suite import peers, stopwatch
from suite.harness import CODEINTEL, output_of
from suite.sampling import US, Sample


@dataclass(frozen=True)
class Tool:
    name: str
    package: peers.Package | None
    store: str  # the folder that holds its index
    build: str
    update: str
    impact: str | None = None  # of the function {name} in {path}; ours are in queries.py

    def command(self, *words: str) -> list[str]:
        return [str(self.package.installed()), *words] if self.package else [*CODEINTEL, *words]

    def environment(self) -> dict[str, str] | None:
        return self.package.environment() if self.package else None


_LEAN = "build . --no-ast --no-complexity --no-dataflow --no-cfg"
_OPTAVE = Tool("optave", peers.OPTAVE, ".codegraph", "build .", "build .", "fn-impact {name} --json")
LEAN = replace(_OPTAVE, name="optave-lean", build=_LEAN, update=_LEAN)
OURS = Tool(US, None, ".codeintel", "index", "index")
PEERS = {
    tool.name: tool
    for tool in (
        _OPTAVE,
        LEAN,
        Tool("colby", peers.COLBY, ".codegraph", "init -y .", "sync", "impact {name} --json"),
        Tool(
            "crg",
            peers.CRG,
            ".code-review-graph",
            "build",
            "update",
            "query callers_of {root}/{path}::{name}",
        ),
    )
}


@dataclass(frozen=True)
class Entrant:
    """A tool, with a working tree of its own."""

    tool: Tool
    root: Path

    def output(self, *words: str, ok: tuple[int, ...] = (0,)) -> str:
        return output_of(*self.tool.command(*words), cwd=self.root, env=self.tool.environment(), ok=ok)

    def time(self, *words: str, ok: tuple[int, ...] = (0,)) -> Sample:
        command = (sys.executable, "-P", stopwatch.__file__, *self.tool.command(*words))
        return Sample(*json.loads(output_of(*command, cwd=self.root, env=self.tool.environment(), ok=ok)))

    def build(self) -> Sample:
        shutil.rmtree(self.root / self.tool.store, ignore_errors=True)
        return self.time(*self.tool.build.split())

    def update(self) -> Sample:
        return self.time(*self.tool.update.split())

    def index_mb(self) -> float:
        files = (path for path in (self.root / self.tool.store).rglob("*") if path.is_file())
        return round(sum(path.stat().st_size for path in files) / 1e6, 2)
