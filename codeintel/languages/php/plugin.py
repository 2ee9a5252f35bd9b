"""What a framework adds to the linking of PHP, beyond `Idioms.meanings`."""

from collections.abc import Callable
from typing import NamedTuple


class Plugin(NamedTuple):
    # The methods that a library's base or trait may run for a member that the class lacks, by its key.
    stand_ins: Callable[[str], tuple[str, ...]]
    called_as: Callable[[str], str]  # for a method, the other name that its calls go by, or nothing
    proxy_namespaces: tuple[str, ...]  # before a class's full name, each makes a class that forwards to it
