"""How a framework is described. Lists are globs, separated by white space or given as a tuple."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import NamedTuple

Globs = str | tuple[str, ...]


def listed(globs: Globs) -> tuple[str, ...]:
    return tuple(globs.split()) if isinstance(globs, str) else globs


class EntryPoint(NamedTuple):
    """Code that a framework uses without any call in sight, told by its looks. All that is given must match.

    A glob for a decorator or base matches its whole dotted name or any dotted tail, so `route` matches
    `flask.Flask.route`. What is found by `files` and `names` alone comes with its visible members.
    """

    files: Globs = ""  # as in .gitignore, from the project's folder; alone, all that the files export
    names: Globs = ""  # qualified names
    bases: Globs = ""  # ancestors from outside the repository
    # It shares a base inside the repository with a class that has one of these outside it.
    sibling_bases: Globs = ""
    decorators: Globs = ""
    kinds: Globs = ""  # such as "class function"
    # If given, the entry points are the members of these names, for as long as their class is in use.
    # `files`, `names` and `bases` then describe that class.
    members: Globs = ""
    visible: bool = False  # only what other code could name
    perhaps: str = ""  # if given, the use is not certain, and this says why it is possible


class Framework(NamedTuple):
    name: str
    packages: Globs = ""  # if given, its `files` count only in projects that depend on one of these
    entry_points: tuple[EntryPoint, ...] = ()
    loaded_files: Globs = ""  # it runs these as it starts, though nothing imports them: settings, routes
    started_by: Globs = ""  # if given, it loads them only in a repository with such a file
    run_files: Globs = ""  # it runs these when asked to, though nothing imports them: tasks, templates
    application_plugins: Globs = ""  # plain text; a build file that holds one makes a program, not a library
    inert_decorators: Globs = ""  # these register nothing; any other may
    inert_traits: Globs = ""  # these use no private member of their class; any other may
    inert_bases: Globs = ""  # these call no member by name; any other may
    listed_bases: Globs = ""  # of the members that our code uses, these call only those in `entry_points`
    pure_calls: Globs = ""  # these only make a value, so a constant that they set can be deleted
    # What may be given an object without calling its methods. These globs match whole dotted names.
    inert_calls: Globs = ""  # these only look at their arguments
    passing_calls: Globs = ""  # these give them back, perhaps in a container
    containers: Globs = ""  # classes whose methods only keep what they are given, and give it back
    meanings: Mapping[str, str] = MappingProxyType({})  # for the language's reader: see `Idioms`
    plugin: Callable[[], object] | None = None  # loads the code for what that can't say
