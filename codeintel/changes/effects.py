"""What the graph adds to a diff, in terms of ids alone so that it can be kept between runs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from codeintel.changes.api.results import ApiChange
from codeintel.changes.broken import Broken
from codeintel.changes.results import AtRisk, ChangedFile, CodeChanges, MovedPackage, SymbolChange, Updated
from codeintel_graphstore.records import Symbol


class ExtraEdge(NamedTuple):
    """A dependency on the change that is no edge of the changed code's graph."""

    source: str
    target: str
    kind: int
    line: int
    confidence: int


@dataclass
class Effects:
    changes: CodeChanges
    removed: list[tuple[Symbol, str]] = field(default_factory=list)  # each with its parent's id
    extra_edges: list[ExtraEdge] = field(default_factory=list)
    broken: list[Broken] = field(default_factory=list)
    updated: list[Updated] = field(default_factory=list)
    at_risk: list[AtRisk] = field(default_factory=list)
    # Documents of which only some resources change, so that the rest of each is no target.
    narrowed: list[str] = field(default_factory=list)
    api: list[ApiChange] = field(default_factory=list)
    packages: list[MovedPackage] = field(default_factory=list)
    package_nodes: list[Sequence[Any]] = field(default_factory=list)  # each a `PackageNode`

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Effects":
        def with_spans(row: dict[str, Any]) -> dict[str, Any]:
            return row | {key: list(map(tuple, row[key])) for key in ("lines", "old_lines") if key in row}

        return cls(
            CodeChanges(
                [ChangedFile(**with_spans(row)) for row in data["changes"]["files"]],
                [SymbolChange(**with_spans(row)) for row in data["changes"]["symbols"]],
                data["changes"]["renumbered"],
            ),
            [(Symbol(*symbol), parent) for symbol, parent in data["removed"]],
            [ExtraEdge(*row) for row in data["extra_edges"]],
            [Broken(**row) for row in data["broken"]],
            [Updated(**row) for row in data["updated"]],
            [AtRisk(**row) for row in data["at_risk"]],
            data["narrowed"],
            [ApiChange(**row) for row in data["api"]],
            [MovedPackage(**row) for row in data["packages"]],
            data["package_nodes"],
        )
