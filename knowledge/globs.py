"""Globs in anchors and rules, written as in .gitignore, with an optional `::name`."""

from fnmatch import fnmatchcase


def is_glob(text: str) -> bool:
    return "*" in text or "?" in text or "[" in text


def literal_folder(pattern: str) -> str:
    """The deepest folder that holds every match, with its slash. The root is `./`."""
    parts = pattern.partition("::")[0].rstrip("/").split("/")[:-1]
    plain = next((index for index, part in enumerate(parts) if is_glob(part)), len(parts))
    return "/".join(parts[:plain] or ["."]) + "/"


def covers(pattern: str, target: str) -> bool:
    """Whether a path or a symbol's id matches, or lies inside something that does."""
    path_pattern, _, name_pattern = pattern.partition("::")
    path, _, name = target.partition("::")
    if name_pattern and not (
        name and (fnmatchcase(name, name_pattern) or fnmatchcase(name, name_pattern + ".*"))
    ):
        return False
    wanted, parts = path_pattern.rstrip("/").split("/"), path.split("/")
    reached = set(range(len(parts))) if len(wanted) == 1 else {0}  # how many parts are matched so far
    for part in wanted:
        if part == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(parts) and fnmatchcase(parts[n], part)}
        if not reached:
            return False
    return True
