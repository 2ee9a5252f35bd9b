"""The gate in GitHub Actions, in GitLab CI and in pre-commit."""

import json
import re
from collections.abc import Callable, Iterator
from importlib.resources import files
from typing import Any, Final, NamedTuple

from codeintel.changes.empty import USUAL_BASES
from codeintel.features.setup.drafts import Drafts, UnfitFileError
from codeintel.features.setup.source import Source
from codeintel.features.setup.yaml_files import read_document, with_item
from codeintel.indexing import git

_WORKFLOWS: Final = ".github/workflows"
_GITLAB, _GITLAB_JOBS = ".gitlab-ci.yml", "codeintel.gitlab-ci.yml"
_PRE_COMMIT: Final = ".pre-commit-config.yaml"
_IN_USE: Final = r"(?m)^[^#\n]*(codeintel[\w-]*@|codeintel(?:[ -](check|impact)\b|\.gitlab-ci\.yml))"
_SET_SOURCE: Final = (
    "In {}, set the variable CODEINTEL_SOURCE to git+https://HOST/OWNER/codeintel.git@COMMIT. "
    "The job fails until then."
)

_WORKFLOW: Final = """\
name: codeintel

on:
  pull_request:
{push}
permissions:
  contents: read

jobs:
  codeintel:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0  # the base of the change, and past fixes
"""
_PUSH: Final = """\
  push:
    branches: [{}]  # saves the index that pull requests start from
"""
# For a source that is not on GitHub, where there is no Action to use.
_STEPS: Final = """\
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -I -m pip install --quiet "${CODEINTEL_SOURCE:?set this variable of the repository}"
        env:
          CODEINTEL_SOURCE: %s
      - run: |
          codeintel impact --diff="origin/$GITHUB_BASE_REF" --format markdown >> "$GITHUB_STEP_SUMMARY"
          codeintel check --diff="origin/$GITHUB_BASE_REF" --format github
"""
_LOCAL_HOOK: Final = {
    "id": "codeintel-check",
    "name": "codeintel check",
    "entry": "codeintel check --pre-commit",
    "language": "system",
    "always_run": True,
    "pass_filenames": False,
    "stages": ["pre-commit"],
}


class Service(NamedTuple):
    signs: tuple[str, ...]
    set_up: Callable[[Drafts, Source | None], Iterator[str]]  # yields what is left for a person to do


def _github(drafts: Drafts, source: Source | None) -> Iterator[str]:
    paths = [f"{_WORKFLOWS}/{each.name}" for each in sorted((drafts.root / _WORKFLOWS).glob("*.y*ml"))]
    using = (path for path in paths if re.search(_IN_USE, drafts.read(path)))
    if source and source.host == "github.com":
        push = _PUSH.format(json.dumps(branch)) if (branch := _default_branch(drafts)) else ""
        workflow = _WORKFLOW.format(push=push) + f"      - uses: {source.path}@{source.revision}\n"
    else:
        requirement = source.requirement if source else "${{ vars.CODEINTEL_SOURCE }}"
        workflow = _WORKFLOW.format(push="") + _STEPS % requirement

    def ours(text: str) -> str:
        if text.strip() and text != workflow and not re.search(_IN_USE, text):
            raise UnfitFileError("is some other workflow; rename it")
        return text if text.strip() else workflow

    drafts.edit(next(using, f"{_WORKFLOWS}/codeintel.yml"), ours)
    if not source:
        yield _SET_SOURCE.format("GitHub's settings for Actions")


def _default_branch(drafts: Drafts) -> str:
    """Where the remote does not say, a branch of a usual name is likelier than the one being worked on."""
    if git.work_tree(drafts.root) is None:
        return ""
    remote = git.text(drafts.root, "symbolic-ref", "-q", "--short", "refs/remotes/origin/HEAD", ok=(0, 1))
    if remote:
        return remote.removeprefix("origin/")
    current = git.text(drafts.root, "branch", "--show-current")
    local = git.text(drafts.root, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
    fetched = git.text(drafts.root, "for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes")
    names = {*local.split(), *fetched.split()}
    return current if current in USUAL_BASES else next(filter(names.__contains__, USUAL_BASES), current)


def _gitlab(drafts: Drafts, source: Source | None) -> Iterator[str]:
    def included(text: str) -> str:
        return _with(text, "include", {"local": _GITLAB_JOBS})

    jobs = (files(__package__) / _GITLAB_JOBS).read_text(encoding="utf-8")
    if source:
        jobs = jobs.replace(
            "  variables:\n", f"  variables:\n    CODEINTEL_SOURCE: {source.requirement}\n", 1
        )
    present = drafts.read(_GITLAB)
    if not present.strip():  # GitLab makes no pipeline for jobs of the last stage alone
        jobs = jobs.replace("stage: .post", "stage: test")
    is_elsewhere = re.search(_IN_USE, present) and f"local: {_GITLAB_JOBS}" not in present
    needs_jobs = drafts.edit(_GITLAB, included) and not is_elsewhere
    if needs_jobs and not drafts.edit(_GITLAB_JOBS, lambda text: text or jobs):
        drafts.edit(_GITLAB, lambda _: present)  # to include a file that is not there would stop every job
    if not source and "CODEINTEL_SOURCE" not in present:
        yield _SET_SOURCE.format("GitLab's settings for CI/CD")


def _pre_commit(drafts: Drafts, source: Source | None) -> Iterator[str]:
    entry: dict[str, Any] = {"repo": "local", "hooks": [_LOCAL_HOOK]}
    if source:
        entry = {"repo": source.url, "rev": source.revision, "hooks": [{"id": "codeintel-check"}]}
    drafts.edit(_PRE_COMMIT, lambda text: _with(text, "repos", entry))
    yield "Run `pre-commit install`, if you have not yet."


def _with(text: str, key: str, item: dict[str, Any]) -> str:
    read_document(text, key)  # a broken file is refused even if it already names us
    return text if re.search(_IN_USE, text) else with_item(text, key, item)


SERVICES: Final = {
    "github": Service((_WORKFLOWS,), _github),
    "gitlab": Service((_GITLAB,), _gitlab),
    "pre-commit": Service((_PRE_COMMIT,), _pre_commit),
}
