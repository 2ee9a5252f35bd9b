from typing import TYPE_CHECKING, Annotated, Any, Literal, cast

from codeintel import CodeIntelError, Project
from codeintel.features.impact.report import Impact
from codeintel_cli.diff_options import Diff, Staged
from codeintel_cli.options import FORMAT, TARGET_HELP, AsOf, Budget, Depth, Limit, Stage
from codeintel_cli.parameters import Argument, Option
from codeintel_cli.renderers import emit, spell
from codeintel_cli.terminal import warn

if TYPE_CHECKING:
    from codeintel.features.impact.change_reports import Action

Format = Annotated[Literal["text", "json", "markdown", "github", "gitlab", "sarif", "html"], FORMAT]
Targets = Annotated[list[str] | None, Argument(help=TARGET_HELP, metavar="[TARGET...]")]
Actions = Annotated[
    list[str] | None,
    Option(
        "--if", metavar="delete|rename|signature", help="Lay out this way of changing the target. Repeatable."
    ),
]


def impact(
    project: Project,
    targets: Targets = None,
    diff: Diff = None,
    staged: Staged = False,
    actions: Actions = None,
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
    is_diff = diff is not None or staged
    if bool(targets) == is_diff:
        raise CodeIntelError(
            "name a target or use --diff or --staged" + (", but not both" if is_diff else "")
        )
    if actions and is_diff:
        raise CodeIntelError("--if is for a change that is not yet made; name its target in place of a diff")
    if actions and format not in ("text", "json", "html"):
        raise CodeIntelError(f"--if has no {format} form; use --format text, json or html")
    if budget and format == "html":
        raise CodeIntelError("--budget counts tokens of text; to make a page smaller, use --depth or --limit")
    options: dict[str, Any] = {"depth": depth, "limit": limit, "stage": stage, "as_of": as_of}
    report: Impact
    if is_diff:
        report = project.impact_of_diff(diff, staged=staged, **options)
    elif actions:
        report = project.what_if(*targets or (), **options, actions=cast("list[Action]", actions))
    else:
        report = project.impact(*targets or (), **options)
    for warning in report.warnings:
        warn(warning)
    if format == "html":
        emit("impact", report, format, project=project)
        return
    kind = "diff" if is_diff else "whatif" if actions else "impact"
    screenful = not (limit or budget)
    if budget:
        report = report.within(
            budget, lambda cut: spell(kind, cut, format, screenful=screenful, project_root=project.root)
        )
    emit(kind, report, format, screenful=screenful, project_root=project.root)
