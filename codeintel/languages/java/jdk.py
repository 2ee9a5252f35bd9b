"""The JDK's common classes, which jdk.txt declares one a line. Each is parsed when it is first needed."""

from functools import cache
from importlib.resources import files


@cache
def _lines() -> list[bytes]:
    return files("codeintel.languages.java").joinpath("jdk.txt").read_bytes().splitlines()


@cache
def numbers() -> dict[str, int]:
    """The line of each class, by its full name and by its bare one. The first line is a comment."""
    full = {line[: line.index(b" ")].decode(): at for at, line in enumerate(_lines()) if at}
    return {name.rpartition(".")[2]: at for name, at in full.items()} | full


def declaration(number: int) -> bytes:
    return _lines()[number].partition(b" ")[2]
