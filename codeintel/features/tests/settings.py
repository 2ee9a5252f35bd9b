"""The `[tests]` table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rule:
    when: tuple[str, ...]  # globs of what changed
    run: tuple[str, ...]  # globs of tests


@dataclass(frozen=True)
class SelectionSettings:
    always: tuple[str, ...] = ()
    rules: tuple[Rule, ...] = ()
    ignore: tuple[str, ...] = ()  # files that are not code and that no test reads
    coverage: str | None = None
    runner: str | None = None
    # In a large framework nearly everything might reach everything. See docs/tests.md for the figures.
    max_guessed_steps: int = 5

    def __post_init__(self) -> None:
        if self.max_guessed_steps < 1:
            raise ValueError("max_guessed_steps must be at least 1")
