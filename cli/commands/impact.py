from codeintel import Project

from ..options import AsOf, Budget, Depth, Format, Limit, Stage, Targets
from ..renderers import emit, spell
from ..terminal import warn


def impact(
    project: Project,
    targets: Targets,
    depth: Depth = None,
    limit: Limit = None,
    stage: Stage = None,
    budget: Budget = None,
    as_of: AsOf = None,
    format: Format = "text",
) -> None:
    """What a change affects, with its tests, lessons and risk.

    Example: codeintel impact Store.get app/locks.py:40-55
    """
    report = project.impact(*targets, depth=depth, limit=limit, stage=stage, as_of=as_of)
    for warning in report.warnings:
        warn(warning)
    screenful = not (limit or budget)
    if budget:
        report = report.within(budget, lambda cut: spell("impact", cut, format, screenful=screenful))
    emit("impact", report, format, screenful=screenful)
