"""The files that `init` means to write, held in memory until they have been shown."""

import codecs
import difflib
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

from codeintel.features.setup.results import SetupFile
from codeintel.model.errors import CodeIntelError
from codeintel_knowledge.markdown import write_atomically

MAX_BYTES: Final = 1 << 20


class UnfitFileError(CodeIntelError):
    """Why a file is left alone, in words that follow "it"."""


@dataclass
class _Draft:
    original: bytes | None = None
    text: str = ""  # with no byte order mark, and with plain line feeds
    tools: list[str] = field(default_factory=list)
    problem: str | None = None

    @property
    def is_changed(self) -> bool:
        return not self.problem and self.text != _text(self.original)

    def content(self) -> bytes:
        """Lines that were there keep their endings, and new ones get that of the first."""
        original = self.original or b""
        old = original.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)
        new = self.text.encode().splitlines(keepends=True)
        ending = b"\r\n" if old and old[0].endswith(b"\r\n") else b"\n"
        matcher = difflib.SequenceMatcher(None, [line.replace(b"\r\n", b"\n") for line in old], new)
        return codecs.BOM_UTF8 * original.startswith(codecs.BOM_UTF8) + b"".join(
            b"".join(old[a:b]) if tag == "equal" else b"".join(new[c:d]).replace(b"\n", ending)
            for tag, a, b, c, d in matcher.get_opcodes()
        )


class Drafts:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.tool = ""  # for which the present edits are
        self._drafts: dict[str, _Draft] = {}

    def exists(self, path: str) -> bool:
        return path in self._drafts or os.path.lexists(self.root / path)

    def read(self, path: str) -> str:
        """As it is on the disk; empty if it is absent or unfit."""
        return _text(self._open(path)[1].original)

    def edit(self, path: str, change: Callable[[str], str]) -> bool:
        """False if the file has to be left alone."""
        name, draft = self._open(path)
        draft = self._drafts.setdefault(name, draft)
        draft.tools += [self.tool] * (self.tool not in draft.tools)
        try:
            draft.text = draft.text if draft.problem else change(draft.text)
        except UnfitFileError as error:
            draft.problem = str(error)
        return not draft.problem

    def files(self) -> Iterator[SetupFile]:
        for path, draft in self._drafts.items():
            if not draft.is_changed:
                yield SetupFile(path, draft.tools, "skip" if draft.problem else "keep", problem=draft.problem)
                continue
            diff = "\n".join(_additions(_text(draft.original).splitlines(), draft.text.splitlines()))
            yield SetupFile(path, draft.tools, "create" if draft.original is None else "update", diff)

    def write(self) -> None:
        """Those whose writing fails, or that were edited meanwhile, get a problem."""
        for path, draft in self._drafts.items():
            if draft.is_changed and self._open(path)[1] != _Draft(draft.original, _text(draft.original)):
                draft.problem = "changed while this ran"
            try:
                if draft.is_changed:
                    write_atomically(self.root / path, draft.content())
            except OSError as error:
                draft.problem = f"can't be written: {error.strerror}"

    def _open(self, path: str) -> tuple[str, _Draft]:
        """Under its real path, so that two names for one file make one draft, and a link stays a link."""
        file = Path(os.path.realpath(self.root / path))
        if not file.is_relative_to(self.root) or ".git" in file.relative_to(self.root).parts:
            return path, _Draft(problem="is reached through a link that leads outside the project's files")
        name = file.relative_to(self.root).as_posix()
        if obstacle := next(filter(os.path.isfile, file.parents), None):
            return name, _Draft(problem=f"can't be made, as {obstacle.name} is a file and not a folder")
        try:
            if not os.path.lexists(file):
                return name, _Draft()
            if not file.is_file() or file.stat().st_size > MAX_BYTES:
                return name, _Draft(problem=f"is not a plain file of at most {MAX_BYTES:,} bytes")
            content = file.read_bytes()
            return name, _Draft(content, _text(content))
        except OSError as error:
            return name, _Draft(problem=f"can't be read: {error.strerror}")
        except UnicodeDecodeError:
            return name, _Draft(problem="is not UTF-8")


def _additions(old: list[str], new: list[str]) -> Iterator[str]:
    """Nothing that was there is repeated, since these files often hold a server's token."""
    for tag, a, b, c, d in difflib.SequenceMatcher(None, old, new).get_opcodes():
        if tag != "equal":
            before, after = (re.findall(r"\w+|\W", "\n".join(side)) for side in (old[a:b], new[c:d]))
            for _, at, size in reversed(difflib.SequenceMatcher(None, before, after).get_matching_blocks()):
                if re.search(r"\w", "".join(after[at : at + size])):
                    after[at : at + size] = ["..."]
            yield f"@@ line {c + 1}"
            yield from (f"+{line}" for line in "".join(after).split("\n"))


def _text(content: bytes | None) -> str:
    return (content or b"").decode("utf-8-sig").replace("\r\n", "\n")


def appended(text: str, block: str) -> str:
    """After a blank line."""
    if not text or text.endswith("\n\n"):
        return text + block
    return text.rstrip("\n") + "\n\n" + block
