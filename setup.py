"""With CODEINTEL_COMPILE=1, mypyc compiles the linker and the readers. Otherwise the build is pure Python."""

import os
import sys
from pathlib import Path

from setuptools import Extension, setup

# In every folder, these serve only queries.
FOR_QUERIES = "__init__ api conventions runner tokens"
# Each folder that is compiled, with those of its other modules that are not: they take little time, or use
# what mypyc would change, such as `cached_property`.
INTERPRETED = {
    "linking": "batches interface invalidation run",
    "languages": "dynamic exact_tokens guards manifests parsing traits words",
    "languages/c": "",
    "languages/csharp": "projects",
    "languages/document": "",
    "languages/go": "",
    "languages/java": "gradle maven",
    "languages/kotlin": "",
    "languages/php": "",
    "languages/python": "collecting package_dirs packaging possible_uses prose pytest_settings repair",
    "languages/ruby": "",
    "languages/rust": "",
    "languages/typescript": "blocks configuration launching literals resolution suites titles",
}


def libraries() -> dict[str, list[str]]:
    """One for each language, so that a process loads only those that it reads, and one for the rest."""
    found: dict[str, list[str]] = {}
    for folder, interpreted in INTERPRETED.items():
        left_out = f"{FOR_QUERIES} {interpreted}".split()
        paths = [
            each.as_posix() for each in Path("codeintel", folder).glob("*.py") if each.stem not in left_out
        ]
        found.setdefault(f"codeintel_{folder.partition('/')[2] or 'linker'}", []).extend(sorted(paths))
    return found


def extensions() -> list[Extension]:
    from mypyc.build import mypycify

    # mypy names a package after its folder.
    os.environ["MYPYPATH"] = "build/packages"
    os.makedirs("build/packages", exist_ok=True)
    for folder in ("graphstore", "knowledge"):
        if not (link := Path(f"build/packages/codeintel_{folder}")).is_symlink():
            link.symlink_to(f"../../{folder}")
    groups = libraries()
    return mypycify(
        [
            "--config-file=",
            "--cache-dir=build/mypy",
            *(path for paths in groups.values() for path in paths),
        ],
        separate=[(paths, name) for name, paths in groups.items()],
        opt_level="2",
        debug_level="0",
    )


if __name__ == "__main__":
    # Never for an editable install, in which an extension would hide the edits to its source.
    compiles = os.environ.get("CODEINTEL_COMPILE") == "1" and not {"bdist_wheel", "build_ext"}.isdisjoint(
        sys.argv
    )
    setup(ext_modules=extensions() if compiles else [], options={"build_ext": {"parallel": os.cpu_count()}})
