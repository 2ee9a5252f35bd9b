"""The dead code that a team has accepted for now. It is kept by id, so moved lines do not matter."""

import json
from dataclasses import replace
from pathlib import Path

from codeintel.analysis.liveness.results import DeadCode
from codeintel.model import ids
from codeintel.model.errors import CodeIntelError
from codeintel.model.serialize import SCHEMA


def read_baseline(path: Path) -> set[str]:
    """The file is what `write_baseline` or `dead --format json` wrote."""
    try:
        accepted = {row["id"] for row in json.loads(path.read_bytes())["dead"]}
    except FileNotFoundError:
        raise CodeIntelError(f"there is no baseline at {path}; make it with --update-baseline") from None
    except OSError as error:
        raise CodeIntelError(f"can't read the baseline {path}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        accepted = None
    if accepted is None or not all(isinstance(each, str) for each in accepted):
        raise CodeIntelError(
            f'{path} is not a baseline, which is JSON such as {{"dead": [{{"id": "a.py::f"}}]}}'
        )
    return accepted


def write_baseline(path: Path, result: DeadCode) -> None:
    """One id a line, so that it merges well. A file that is no baseline is never replaced."""
    if path.exists() and path.stat().st_size:
        read_baseline(path)
    rows = ",".join(f"\n    {json.dumps({'id': each})}" for each in sorted(f.id for f in result.dead))
    try:
        path.write_text(f'{{\n  "schema": {SCHEMA},\n  "dead": [{rows}\n  ]\n}}\n', newline="\n")
    except OSError as error:
        raise CodeIntelError(f"can't write the baseline {path}: {error.strerror}") from None


def without_accepted(result: DeadCode, accepted: set[str]) -> DeadCode:
    """An accepted class covers its members, should the class itself come into use."""
    matched = {finding.id: accepted.intersection(ids.with_holders(finding.id)) for finding in result.dead}
    new = [finding for finding in result.dead if not matched[finding.id]]
    stale = accepted.difference(*matched.values())
    paths = {finding.path for finding in new}
    result = replace(result, baselined=len(result.dead) - len(new), stale_baseline=sorted(stale))
    return replace(result, dead=new, files=[each for each in result.files if each.path in paths])
