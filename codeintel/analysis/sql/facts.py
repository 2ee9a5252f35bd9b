"""What is found out about some SQL. Names are in lower case, and lines count from its start."""

from dataclasses import dataclass, field
from typing import Final, NamedTuple

EVERY: Final = "*"  # stands for all the columns of a table


class Problem(NamedTuple):
    """A reason why a statement can't be vouched for, whatever the rules are."""

    kind: str  # syntax, unsupported, unknown_table, unknown_column or ambiguous_column
    message: str
    line: int = 1
    nearest: str | None = None  # the name that may have been meant


class Unreadable(Exception):
    """Nothing more can be said of this statement."""

    def __init__(self, message: str, line: int = 1, kind: str = "unsupported") -> None:
        super().__init__(message)
        self.problem = Problem(kind, message, line)


class Touch(NamedTuple):
    """One thing that is done to one table."""

    table: str
    columns: frozenset[str]
    verb: str  # such as "reads" or "deletes from"
    line: int
    how: str = ""  # such as " through the view recent"


@dataclass
class Access:
    problems: list[Problem] = field(default_factory=list)
    named: set[tuple[str, str]] = field(default_factory=set)  # a table or view, with a column or none
    scans: list[Touch] = field(default_factory=list)  # with the columns that restrict the rows
    writes: list[Touch] = field(default_factory=list)  # with the columns that get a value
    selections: list[Touch] = field(default_factory=list)  # with the columns whose values come out
