from codeintel.analysis.liveness.results import DeadCode, Finding
from codeintel.model.wording import count
from codeintel_cli.renderers.ci.markdown import Table, code, document, place, text
from codeintel_cli.renderers.rows import short

_HEADER = ("Where", "Symbol", "Lines", "Why")


def render(result: DeadCode, *, screenful: bool = True, uncertain: bool = False) -> str:
    dead, doubtful = (
        len(getattr(result, name)) + result.omitted.get(name, 0) for name in ("dead", "uncertain")
    )
    return document(
        [
            f"## {count(dead, 'dead symbol') if dead else 'No dead code'}",
            Table("Safe to delete", _HEADER, _rows(result.dead), dead),
            Table(
                "Unused, but not safe to delete",
                _HEADER,
                _rows(result.uncertain),
                doubtful,
                is_folded=not uncertain,
            ),
            f"_The baseline accepts {result.baselined:,} more._" if result.baselined else "",
        ]
    )


def _rows(findings: list[Finding]) -> list[tuple[str, ...]]:
    return [
        (place(each.path, each.line), code(short(each.id)), f"{each.lines:,}", text(each.reason))
        for each in sorted(findings, key=lambda each: -each.lines)
    ]
