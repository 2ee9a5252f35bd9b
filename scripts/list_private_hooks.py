"""Rebuild codeintel/languages/python/private_hooks.txt from libraries' sources, without importing them.

pip install --target libs click django ...    # those in the file's first line
python scripts/list_private_hooks.py libs > codeintel/languages/python/private_hooks.txt
"""

import ast
import sys
import sysconfig
import textwrap
from collections.abc import Iterator
from pathlib import Path

LIBRARIES = (
    "blinker celery click django fastapi flask httpx itsdangerous jinja2 markupsafe marshmallow pydantic "
    "requests rest_framework starlette typer urllib3 werkzeug wtforms"
)
NOT_FOR_SUBCLASSING = {"site-packages", "dist-packages", "test", "tests", "idlelib", "lib2to3", "turtledemo"}


def private_names(folder: Path) -> Iterator[str]:
    """The private methods that classes define, and those that any code calls."""
    for path in folder.rglob("*.py"):
        if not NOT_FOR_SUBCLASSING.isdisjoint(path.relative_to(folder).parts):
            continue
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ClassDef):
                yield from (
                    each.name
                    for each in node.body
                    if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef)
                )
            elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
                yield node.func.attr


def paragraph(folders: list[Path]) -> str:
    names = {name for folder in folders for name in private_names(folder) if name[0] == "_" != name[1:2]}
    return textwrap.fill(" ".join(sorted(names)), 110)


def main(libraries: Path) -> None:
    """Prints three paragraphs: the libraries, the standard library's names, and theirs."""
    folders = [libraries / name for name in LIBRARIES.split()]
    if missing := [folder.name for folder in folders if not folder.is_dir()]:
        sys.exit(f"not in {libraries}: {', '.join(missing)}")
    print(LIBRARIES, paragraph([Path(sysconfig.get_path("stdlib"))]), paragraph(folders), sep="\n\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
