"""The `[dead]` table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DeadSettings:
    """The lists hold globs, and add to each language's own."""

    entry_points: tuple[str, ...] = ()  # ids, files, folders, or names with or without their class
    entry_decorators: tuple[str, ...] = ()
    inert_decorators: tuple[str, ...] = ()
    entry_bases: tuple[str, ...] = ()
    inert_bases: tuple[str, ...] = ()
    library: bool | None = None  # None goes by the project files
    baseline: str | None = None  # relative to the root
