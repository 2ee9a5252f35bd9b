"""The MCP tools. Each docstring is what the agent reads to choose one.

The whole listing must stay under 1,500 tokens, so what several tools share is in the server's instructions.
"""

from functools import partial
from shlex import join
from typing import Annotated, Any, Literal

from pydantic import Field

from codeintel import CodeIntelError, Project
from codeintel_cli.agents.answers import DEFAULT_BUDGET, SMALLEST_BUDGET, clip, fit, fit_impact, say, whole
from codeintel_cli.console.options import SymbolKind
from codeintel_cli.impact_query import ask
from codeintel_cli.views import check, context, dead, guard, lessons, navigate, selection, sql

Names = list[str] | None
Budget = Annotated[int | None, Field(ge=SMALLEST_BUDGET)]
Format = Literal["text", "json"]
LessonType = Literal["principle", "correction", "decision", "model", "guideline", "pitfall", "process"]

# Whatever an MCP client says of itself, it is never trusted as a person.
ACTOR = "agent:mcp"

_BEST_MATCHES = 15  # of `find`, where the rest match only less well
_SHORTEST_ROW = 2  # tokens

READING = (
    "context", "find", "impact", "callers", "callees", "path", "tests", "dead", "check", "sql", "guard",
    "lessons",
)  # fmt: skip
WRITING = ("add_lesson", "update_lesson", "cite_lessons", "review")


class Tools:
    """A query is run once, and its result is cut to the budget."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def _with(self, repositories: Names) -> Project:
        project = self._project
        if not repositories:
            return project
        from codeintel.repositories.finding import require_repositories

        require_repositories(project.root, repositories)
        return Project(project.root, refresh=project.refresh, repositories=repositories)

    def context(self, query: str, budget: Budget = None, format: Format = "text") -> str:
        """Start here. For words or a target: source, callers, tests, lessons. Outlines a file."""
        write = partial(say, context.context, format=format)
        found = self._project.context(query, budget=budget, render=write)
        return write(found) if format == "json" else clip(write(found), budget or DEFAULT_BUDGET)

    def find(
        self,
        text: str = "",
        kind: SymbolKind | None = None,
        budget: Budget = None,
        format: Format = "text",
    ) -> str:
        """Search by name, or list a kind."""
        limit = _BEST_MATCHES if text and not budget and format == "text" else _rows(budget)
        return fit(navigate.find, self._project.find(text, kind=kind, limit=limit), budget, format, "symbols")

    def impact(
        self,
        targets: Names = None,
        diff: str | None = None,
        what_if: list[Literal["delete", "rename", "signature"]] | None = None,
        depth: Annotated[int | None, Field(ge=1)] = None,
        repositories: Names = None,
        budget: Budget = None,
        format: Format = "text",
    ) -> str:
        """What changing targets, or a diff, breaks: risk, users, tests, lessons."""
        _require_one(targets, diff)
        return fit_impact(
            partial(ask, self._with(repositories), targets, diff, False, what_if, depth=depth), budget, format
        )

    def callers(self, target: str, budget: Budget = None, format: Format = "text") -> str:
        """Each use of a target, with its line."""
        found = self._project.callers(target, limit=_rows(budget))
        return fit(navigate.callers, found, budget, format, "callers", "possible", "gaps")

    def callees(self, target: str, budget: Budget = None, format: Format = "text") -> str:
        """What a target uses."""
        found = self._project.callees(target, limit=_rows(budget))
        return fit(navigate.callees, found, budget, format, "callees", "unresolved")

    def path(self, source: str, target: str, budget: Budget = None, format: Format = "text") -> str:
        """The shortest call chain."""
        return whole(navigate.path, self._project.path(source, target), budget, format)

    def tests(
        self,
        targets: Names = None,
        diff: str | None = None,
        direct: bool = False,
        top: Annotated[int | None, Field(ge=1)] = None,
        repositories: Names = None,
        budget: Budget = None,
        format: Format = "text",
    ) -> str:
        """The tests to run for targets or a diff."""
        _require_one(targets, diff)
        found = self._with(repositories).tests(
            *targets or (), diff=diff, direct=direct, limit=_rows(budget), top=top
        )
        words = [
            *(targets or ["--diff", diff or "HEAD"]),
            *["--direct"] * direct,
            *["--top", str(top)] * bool(top),
        ]
        view = selection.tests if budget or top else selection.tests_in_short
        return fit(partial(view, direct=direct, subject=join(words)), found, budget, format, "tests")

    def dead(
        self,
        paths: Names = None,
        repositories: Names = None,
        budget: Budget = None,
        format: Format = "text",
    ) -> str:
        """Unreachable code."""
        found = self._with(repositories).dead(*paths or (), limit=_rows(budget))
        return fit(dead.dead, found, budget, format, "dead", "uncertain")

    def check(
        self,
        diff: str | None = "HEAD",
        repositories: Names = None,
        budget: Budget = None,
        format: Format = "text",
    ) -> str:
        """Whether edits pass the team's rules. An empty diff checks all code."""
        return whole(check.check, self._with(repositories).check(diff or None), budget, format)

    def sql(self, statement: str) -> str:
        """Check SQL before running it."""
        return whole(sql.sql, self._project.validate_sql(statement), DEFAULT_BUDGET, "text")

    def guard(self, command: str) -> str:
        """Whether a shell command needs a person. Never runs it."""
        return whole(guard.guard, self._project.guard(command), DEFAULT_BUDGET, "text")

    def review(self, diff: str = "HEAD", budget: int = 6000, verdict: str = "") -> str:
        """A brief for attacking a change."""
        from codeintel_cli.agents.review import answer

        return answer(self._project, diff, budget, verdict, ACTOR)

    def lessons(
        self,
        targets: Names = None,
        search: str | None = None,
        id: str | None = None,
        stage: str | None = None,
        budget: Budget = None,
        format: Format = "text",
    ) -> str:
        """Read what the team has learned."""
        project = self._project
        if sum(map(bool, (targets, search, id))) > 1:
            raise CodeIntelError("give only one of `targets`, `search` and `id`")
        if search:
            return fit(
                lessons.listing,
                project.search_lessons(search, limit=_rows(budget)),
                budget,
                format,
                "lessons",
            )
        if targets:
            return whole(lessons.lessons_for, project.lessons_for(*targets, stage=stage), budget, format)
        if id:
            return whole(lessons.shown, project.show_lesson(id), budget, format)
        return whole(
            lessons.brief, project.brief(stage=stage, budget=budget or DEFAULT_BUDGET), budget, format
        )

    def add_lesson(
        self,
        title: str,
        type: LessonType | None = None,
        body: str | None = None,
        applies_to: Names = None,
        kind: Literal["episodic", "static", "derived"] | None = None,
        confidence: Annotated[float | None, Field(ge=0, le=1)] = None,
        sources: Names = None,
        rationale: str | None = None,
    ) -> str:
        """Record what you learned about targets."""
        fields: dict[str, Any] = {
            "kind": kind,
            "confidence": confidence,
            "sources": sources,
            "rationale": rationale,
        }
        written = self._project.add_lesson(
            title, actor=ACTOR, type=type, body=body, applies_to=applies_to, **fields
        )
        return say(lessons.written, written)

    def update_lesson(
        self,
        id: str,
        reason: str,
        title: str | None = None,
        body: str | None = None,
        applies_to: Names = None,
    ) -> str:
        """Correct a lesson."""
        if title is None and body is None and applies_to is None:
            raise CodeIntelError(
                "give a `title`, `body` or `applies_to`; if it still holds, use `cite_lessons`"
            )
        written = self._project.update_lesson(
            id, reason=reason, actor=ACTOR, title=title, body=body, applies_to=applies_to
        )
        replaces = "replaces" if written.status == "live" else "is proposed to replace"
        return say(lessons.written, written).replace(written.id, f"{written.id} {replaces} {id}", 1)

    def cite_lessons(self, ids: list[str], note: str = "") -> str:
        """Note the lessons that you acted on."""
        if not ids:
            raise CodeIntelError("name at least one lesson to cite")
        return say(lessons.listing, self._project.cite_lessons(*ids, note=note, actor=ACTOR))


def _rows(budget: int | None) -> int:
    """More than can fit."""
    return (budget or DEFAULT_BUDGET) // _SHORTEST_ROW


def _require_one(targets: list[str] | None, diff: str | None) -> None:
    if bool(targets) == (diff is not None):
        raise CodeIntelError('give either `targets` or `diff` ("HEAD" for the uncommitted changes)')
