"""The answer to `tests`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Final

from codeintel.changes.results import Untested

if TYPE_CHECKING:
    from codeintel.repositories.results import OtherRepository


class Evidence:
    CHANGED: Final = "changed"  # the test is itself a target
    OBSERVED: Final = "observed"  # it ran the code when coverage was recorded
    CHAIN: Final = "chain"  # a chain of calls and references leads from it to the code
    POSSIBLE: Final = "possible"  # it might get there through a framework, a value or an import
    UNTRACED: Final = "untraced"  # the change can't be traced, and could touch it
    RULE: Final = "rule"  # the settings say so


@dataclass
class SelectedTest:
    id: str  # an inherited test is named under the class that runs it; a bare path is a whole file
    path: str
    line: int
    evidence: str
    depth: int | None  # steps from the change, where there is a chain
    reason: str


@dataclass
class Command:
    runner: str
    command: str  # for a shell in the root; it starts with `cd FOLDER &&` if there is a folder
    arguments: list[str]  # with no test selected, ones that run nothing
    tests: int
    folder: str = ""  # where the runner works, and so where the paths in `arguments` start
    is_usual: bool = True  # false if the runner's usual command would not run these, as `mvn test` for an IT
    # In place of `arguments`, for a short run of the likeliest tests before it. Empty if none is needed.
    first_arguments: list[str] = field(default_factory=list)

    def shell_line(self) -> str:
        """For a shell in the root, which it leaves there."""
        from shlex import join

        text = f"{self.command} {join(self.arguments)}".rstrip()
        return f"({text})" if self.folder else text


@dataclass
class Selection:
    tests: list[SelectedTest]  # the likeliest to fail first
    untested: list[Untested]  # for a diff
    commands: list[Command]  # at least one for each runner that has tests to run
    selected_files: int
    total_tests: int
    total_files: int
    notes: list[str]  # what widened the selection, or may have kept a test out of it
    past_top: int  # tests that could fail but that `top` left out, of the commands too
    omitted: int  # tests cut by `limit`; the commands still run them
    repositories: "list[OtherRepository]" = field(default_factory=list)  # each with its own tests
    unchanged: str = ""  # why a diff has nothing to test, if it changes no code
