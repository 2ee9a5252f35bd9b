"""How long work tells of itself."""

from collections.abc import Callable

# Called with a stage such as "Parsing", the steps done and the steps in all; a stage ends when they meet.
Progress = Callable[[str, int, int], None]
