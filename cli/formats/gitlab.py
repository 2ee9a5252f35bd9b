"""GitLab's Code Quality report."""

import json
from typing import Final

from codeintel_cli.formats.annotation import fingerprints
from codeintel_cli.views.document import Annotation

_SEVERITIES: Final = {"error": "critical", "warning": "minor", "notice": "info"}


def render(annotations: list[Annotation]) -> str:
    issues = [
        {
            "description": f"{each.title}: {'; '.join(line.removesuffix('.') for line in each.message)}",
            "check_name": f"codeintel/{each.rule}",
            "fingerprint": fingerprint,
            "severity": _SEVERITIES[each.level],
            "location": {"path": each.path, "lines": {"begin": each.line}},
        }
        for each, fingerprint in zip(annotations, fingerprints(annotations), strict=True)
    ]
    return json.dumps(issues, indent=1)
