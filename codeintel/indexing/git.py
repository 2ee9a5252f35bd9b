"""The one way we run git: it reads no input of ours, uses no network and starts no configured program."""

import os
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Final

from codeintel.model.errors import CodeIntelError

_SAFE_CONFIG: Final = {
    "color.ui": "false",
    "core.fsmonitor": "",  # before 2.36, "false" is the name of a program
    "core.hooksPath": os.devnull,
    "core.quotePath": "false",
    "diff.autoRefreshIndex": "true",  # or a file that was only touched is listed as changed
    "log.showSignature": "false",
    "protocol.allow": "never",
}
_EMPTY: Final = "CODEINTEL_EMPTY"
_SAFE_ENVIRONMENT: Final = {
    _EMPTY: "",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
_NO_DIFF_PROGRAMS: Final = ("--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty")
_SAFE_OPTIONS: Final = {
    **dict.fromkeys(("diff", "diff-files", "diff-index", "diff-tree", "log", "show"), _NO_DIFF_PROGRAMS),
    "blame": ("--no-textconv",),
    "status": ("--ignore-submodules=dirty",),
}
# These pass working files through the "clean" filters that the repository configures.
_FILTERING: Final = frozenset({"blame", "diff", "diff-files", "diff-index", "hash-object", "status"})
_READING_IGNORE_FILES: Final = frozenset({"check-ignore", "ls-files", "status"})
_MAIN_BRANCHES: Final = ("main", "master", "trunk")
_PATIENCE_SECONDS: Final = 10  # after which we look for what may hold git up


class GitError(CodeIntelError):
    """git is missing, or it failed."""


def run(
    root: Path,
    command: str,
    *arguments: str,
    stdin: bytes = b"",
    ok: Sequence[int] = (0,),
    globs: bool = False,
) -> bytes:
    """The output of a git command run in `root`. Pass a user's revision through `resolve` first.

    Paths are taken literally, unless `globs` is set.
    """
    import subprocess

    if os.name == "nt":  # which would otherwise prefer a git.exe in the working folder
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    config = _SAFE_CONFIG | (_without_filters(root) if command in _FILTERING else {})
    environment = os.environ | _SAFE_ENVIRONMENT
    if globs or command == "check-ignore":  # which refuses the setting
        del environment["GIT_LITERAL_PATHSPECS"]
    line = ["git", "--no-pager", "-C", str(root)]
    for key, value in config.items():
        # -c can't set a key that holds "=". git before 2.31 refuses the other option, and runs nothing.
        line += [f"--config-env={key}={_EMPTY}"] if "=" in key else ["-c", f"{key}={value}"]
    line += [command, *_SAFE_OPTIONS.get(command, ()), *arguments]

    def start(timeout: float | None = None) -> "subprocess.CompletedProcess[bytes]":
        return subprocess.run(
            line, input=stdin, capture_output=True, env=environment, check=False, timeout=timeout
        )

    try:
        try:
            done = start(timeout=_PATIENCE_SECONDS if command in _READING_IGNORE_FILES else None)
        except subprocess.TimeoutExpired:
            _refuse_pipes(root)
            done = start()
    except OSError as error:
        raise GitError(f"can't run git ({error.strerror}); is it installed and on PATH?") from None
    if done.returncode not in ok:
        cause = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
        if cause.startswith("unknown option: --config-env"):
            cause = "it takes git 2.31 or later to switch off a filter with `=` in its name"
        raise GitError(f"git {command} failed: {cause or f'exit status {done.returncode}'}")
    return done.stdout


def _refuse_pipes(root: Path) -> None:
    """git would wait for ever for someone to write to one."""
    for folder, _, names in os.walk(root):
        if ".gitignore" in names and (path := Path(folder, ".gitignore")).is_fifo():
            raise CodeIntelError(f"{path} must be a plain file, not a pipe; replace or remove it")


def text(root: Path, command: str, *arguments: str, ok: Sequence[int] = (0,)) -> str:
    return run(root, command, *arguments, ok=ok).decode(errors="replace").strip()


def fields(root: Path, command: str, *arguments: str, ok: Sequence[int] = (0,)) -> list[str]:
    """Run with -z and split the output, so that any path arrives as the file system names it."""
    output = os.fsdecode(run(root, command, "-z", *arguments, ok=ok))
    return output.removesuffix("\0").split("\0") if output else []


def resolve(root: Path, revision: str) -> str:
    """The id of the commit that `revision` names, which is safe to pass to any other command."""
    if commit := commit_id(root, revision):
        return commit
    near = _branch_like(root, revision)
    raise GitError(f"unknown revision `{revision}`" + (f" (did you mean `{near}`?)" if near else ""))


def _branch_like(root: Path, name: str) -> str | None:
    """Its remote's copy, the main branch under another name, or a branch or tag that is spelt much alike."""
    from difflib import get_close_matches

    refs = ("refs/heads", "refs/remotes", "refs/tags")
    known = text(root, "for-each-ref", "--format=%(refname:short)", *refs, ok=(0, 128)).splitlines()
    remote, slash, branch = name.rpartition("/")
    others = [remote + slash + each for each in _MAIN_BRANCHES] if branch in _MAIN_BRANCHES else []
    meant = (each for local in (name, *others) for each in (local, f"origin/{local}") if each in known)
    near = chain(meant, get_close_matches(name, known, 2, 0.8))
    return next((each for each in near if each != name), None)


def commit_id(root: Path, revision: str) -> str | None:
    """As `resolve`, but None if there is no such commit."""
    if revision.startswith("-") or "\0" in revision:
        return None
    commit = text(root, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}", ok=(0, 1))
    return commit if commit.isalnum() else None


def read_blobs(root: Path, names: Sequence[str]) -> list[bytes | None]:
    """Contents by blob id, `COMMIT:./path` or `:./path` (staged), in one run; None where there is no file."""
    if any("\n" in name for name in names):
        raise GitError("can't read a file from git whose name holds a line break")
    output = run(root, "cat-file", "--batch", stdin=os.fsencode("".join(f"{name}\n" for name in names)))
    blobs: list[bytes | None] = []
    position = 0
    for _ in names:
        start = output.index(b"\n", position) + 1
        *_, kind, size = output[position:start].split()
        found = size.isdigit()
        position = start + int(size) + 1 if found else start
        blobs.append(output[start : position - 1] if found and kind == b"blob" else None)
    return blobs


def ignored(root: Path, paths: Sequence[str]) -> set[str]:
    """Those of the paths that an ignore pattern matches, tracked or not."""
    if not paths:
        return set()
    names = os.fsencode("".join(f"./{path}\0" for path in paths))
    output = run(root, "check-ignore", "-z", "--stdin", "--no-index", stdin=names, ok=(0, 1))
    return {path.removeprefix("./") for path in os.fsdecode(output).split("\0") if path}


def filtered(root: Path, paths: Sequence[str]) -> list[str]:
    """Those of the paths that git stores through a filter."""
    names = os.fsencode("".join(f"{path}\0" for path in paths))
    output = run(root, "check-attr", "-z", "--stdin", "filter", stdin=names) if paths else b""
    rows = os.fsdecode(output).split("\0")
    pairs = zip(rows[::3], rows[2::3], strict=False)
    return [path for path, value in pairs if value not in ("unspecified", "unset")]


def left_out(root: Path) -> list[str]:
    """The tracked files that a sparse checkout does not have on the disk."""
    skipped = (entry[2:] for entry in fields(root, "ls-files", "-t") if entry.startswith("S "))
    return [path for path in skipped if not os.path.lexists(root / path)]


def work_tree(root: Path) -> Path | None:
    """The folder at or above `root` that holds .git, found without running git."""
    return next((folder for folder in (root, *root.parents) if os.path.exists(folder / ".git")), None)


def _without_filters(root: Path) -> dict[str, str]:
    keys = fields(root, "config", "--name-only", "--get-regexp", r"^filter\.", ok=(0, 1))
    return {key: "false" if key.endswith(".required") else "" for key in keys}
