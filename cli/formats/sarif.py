"""SARIF 2.1.0, as code scanning takes it."""

import json
import os
from importlib.metadata import version
from typing import Any, Final
from urllib.parse import quote

from codeintel.model.wording import count
from codeintel_cli.formats.annotation import fingerprints
from codeintel_cli.views.document import Annotation

MAX_RESULTS: Final = 5000  # as many as GitHub shows
_LEVELS: Final = {"error": "error", "warning": "warning", "notice": "note"}
_RULES: Final = {
    "only_from": "Guarded code is used from a place that its lesson does not allow",
    "never_reaches": "A call chain leads to code that a lesson forbids",
    "changes_with": "Code changed without what must change with it",
    "needs_approval": "Guarded code changed without approval",
    "read_only": "A query writes a table or column that is read-only",
    "filtered_by": "A query is not restricted by the column that a lesson requires",
    "never_selected": "A query returns what a lesson forbids",
    "missing_anchor": "The code that a lesson names can't be found",
    "broken_elsewhere": "A site in another repository will fail",
    "rule_retired": "A rule was retired or weakened without approval",
    "policy_changed": "The settings were loosened without approval",
    "audit_log": "The record of an approval was altered",
    "public_api": "The change breaks code that uses this project from outside",
    "broken_callers": "The change makes this code fail",
    "dead_code": "No entry point reaches this code",
    "risk": "The risk of the change",
    "review": "The change has no passing review, and its risk calls for one",
    "review_failed": "A reviewer failed the change",
    "impact": "Other code depends on what changes here",
    "lesson": "What the team has learned about this code",
    "blind_spot": "Part of the change's effect could not be traced",
}


def render(annotations: list[Annotation]) -> str:
    shown = annotations[:MAX_RESULTS]
    rules = [
        {"id": rule, "shortDescription": {"text": _RULES.get(rule, rule)}}
        for rule in sorted({a.rule for a in shown})
    ]
    run: dict[str, Any] = {
        "tool": {"driver": {"name": "codeintel", "version": version("codeintel-graph"), "rules": rules}},
        "results": list(map(_result, shown, fingerprints(shown))),
    }
    if cut := len(annotations) - len(shown):
        note = {"message": {"text": f"Not shown: {count(cut, 'result')}. Use --format json."}}
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": [note]}]
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=1)


def _result(each: Annotation, fingerprint: str) -> dict[str, Any]:
    place = {
        "artifactLocation": {"uri": quote(os.fsencode(each.path)), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": each.line},
    }
    return {
        "ruleId": each.rule,
        "level": _LEVELS[each.level],
        "message": {"text": _literal("\n".join([each.title, *each.message]))},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"codeintel/v1": fingerprint},
    }


def _literal(text: str) -> str:
    """Even in plain text, SARIF reads `{0}` as a placeholder and `[a](b)` as a link."""
    return text.replace("{", "{{").replace("}", "}}").replace("](", "\\](")
