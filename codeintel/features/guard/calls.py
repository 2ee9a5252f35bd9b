"""One start of a program, and how its words are read."""

import re
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

# Private characters stand for what only running the command would tell. They survive a second parse.
UNKNOWN: Final = "\ue000"  # opens the name of a value that we lack
_END: Final = "\ue001"
STREAM: Final = "\ue002"  # opens a word that `<(...)` made; the rest is what it prints

Variables = dict[str, list[str]]  # each with all the values that it may have


class Call(NamedTuple):
    program: str  # without its folder
    arguments: list[str]
    stdin: str
    variables: Variables

    @property
    def folders(self) -> list[str]:
        """Where it may start."""
        return self.variables["PWD"]

    @property
    def operands(self) -> list[str]:
        options, rest = split_at_dashes(self.arguments)
        return [word for word in options if not is_option(word)] + rest

    def starting(self, words: Sequence[str]) -> "Call":
        """Another program, started by this one."""
        return self._replace(program=program_name(words[0]), arguments=list(words[1:]))

    def setting(self, variables: Variables) -> "Call":
        return self._replace(variables=self.variables | variables)

    def has(self, *options: str) -> bool:
        """`-f` is also found in `-uf`, and `--force` in `--force=yes`."""
        for word in filter(is_option, split_at_dashes(self.arguments)[0]):
            if word.endswith("=false"):
                continue
            letters = word[1:] if word[1:].isalnum() else ""
            if any(
                each == word.partition("=")[0] or (len(each) == 2 and each[1] in letters) for each in options
            ):
                return True
        return False

    def values(self, *options: str) -> Iterator[str]:
        """From `--name value`, `--name=value`, `-n value` and `-nvalue`."""
        for word, following in zip(self.arguments, [*self.arguments[1:], ""], strict=False):
            for option in options:
                is_short = len(option) == 2
                if word == option or (is_short and re.fullmatch(f"-[a-zA-Z]{{1,3}}{option[1]}", word)):
                    yield following
                elif word.startswith(f"{option}=") or (is_short and word.startswith(option)):
                    yield word[len(option) :].removeprefix("=")


def unknown(name: str = "") -> str:
    return f"{UNKNOWN}{name}{_END}"


def shown(text: str) -> str:
    return re.sub(f"{UNKNOWN}(\\w*){_END}", lambda found: f"${found[1]}" if found[1] else "...", text)


def without_unknowns(text: str) -> str:
    return re.sub(f"{UNKNOWN}\\w*{_END}", "", text) if UNKNOWN in text else text


def program_name(word: str) -> str:
    """`git` for /usr/bin/git, git.exe and $GIT; `prisma` for prisma@latest."""
    name = word.rpartition("/")[2].lower()
    if name.startswith(UNKNOWN):
        return name[1:].partition(_END)[0]
    return name.partition("@")[0].removesuffix(".exe").removesuffix(".cmd")


def is_option(word: str) -> bool:
    return word.startswith("-") and word != "-"


def split_at_dashes(words: list[str]) -> tuple[list[str], list[str]]:
    """Nothing after `--` is an option."""
    at = words.index("--") if "--" in words else len(words)
    return words[:at], words[at + 1 :]


def next_operands(words: Sequence[str], start: int) -> Iterator[int]:
    """Where the next operand may be. A word after an option may be that, or the option's value."""
    for at in range(start, len(words)):
        is_toolchain = at == 0 and words[at].startswith("+")  # as in `cargo +nightly`
        if not words[at] or is_option(words[at]) or is_toolchain:
            continue
        yield at
        before = words[at - 1] if at > start else ""
        may_be_value = is_option(before) and "=" not in before and before != "--"
        if not may_be_value and without_unknowns(words[at]):  # an unknown word may hold options
            return
