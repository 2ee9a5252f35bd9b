"""Which files are test code. The path says, unless what the files hold or pytest's settings overrule it.

This is settled before linking, from all the stored files, so an update comes to the same as a fresh index.
"""

import posixpath
import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import Final

from codeintel.languages import (
    has_test_name,
    is_manifest_in_code,
    is_suite_folder,
    is_test_path,
    language_of,
    may_be_product,
    test_folders,
)
from codeintel.languages.python.collecting import SETTINGS, Naming
from codeintel_graphstore.bulk import project_texts
from codeintel_graphstore.model import Flag, Kind, module_of
from codeintel_graphstore.records import File, Symbol
from codeintel_graphstore.writer import Writer

_TEST_FUNCTION: Final = r"test(_|[A-Z\d])"  # which `tests` and `testimonials` are not
# A class that may have only the tests that it inherits, unittest's hook, or a test that is made by a call.
_GIVES_TESTS: Final = r"^Test[A-Z_]|Tests$|TestCase$|^load_tests$|^test_"
_TEST_LIBRARY: Final = (
    rb"TestCase|unittest|pytest|doctest|Minitest|RSpec|PHPUnit|vitest|jest|node:(test|assert)"
)
_DECLARERS: Final = ("describe", "it", "test", "suite", "specify")
_SOURCE_FOLDERS: Final = ("src", "lib")


def settle(writer: Writer, only_edited: Collection[str] = ()) -> None:
    """Pass the paths that were edited if no file has come or gone."""
    projects = project_texts(writer)
    if (
        only_edited
        and all(map(_is_plain_product, only_edited))
        and not any("python_files" in text for text in projects.values())
    ):
        return
    named = writer.files_named_like_tests()
    tests = dict(_named_by_settings(writer, projects, {file.id for file in named}))
    if any(re.search("python_(functions|classes)", text) for text in projects.values()):
        named = [file for file in named if file.language != "python"]  # whose tests may have any name
    product = {file.id for file in _only_named_like_tests(writer, named, projects)}
    for file in writer.overruled_files() | product | tests.keys():
        from codeintel.model.facts import decode_facts

        flags = {module_of(file) + d.id: d.flags for d in decode_facts(writer.facts(file) or b"").definitions}
        if file in product:
            flags = {node: own & ~Flag.TEST for node, own in flags.items()}
        flags |= {node: flags[node] | Flag.TEST for node in tests.get(file, ())}
        writer.overrule(file, flags, is_overruled=file in product or file in tests)


def _is_plain_product(path: str) -> bool:
    return bool(language_of(path)) and not is_test_path(path) and not is_manifest_in_code(path)


def _only_named_like_tests(writer: Writer, named: list[File], projects: dict[str, str]) -> Iterator[File]:
    """Such as `ab_test.py` with no test in it, and all of `features/tests/` if it has none."""
    roots = {"", *map(posixpath.dirname, projects)}
    inside: dict[str, list[File]] = {}  # by the innermost test folder
    for file in named:
        inside.setdefault(["", *test_folders(file.path)][-1], []).append(file)

    @cache
    def is_for_tests(folder: str) -> bool:
        parent, name = posixpath.split(folder)
        is_usual_place = parent in roots or posixpath.basename(parent) in _SOURCE_FOLDERS
        if name != "spec" and not is_suite_folder(folder) and (name != "tests" or is_usual_place):
            return True
        files = sorted(inside.get(folder, ()), key=lambda file: not has_test_name(file.path))
        return any(_is_a_test(writer, file) for file in files)

    for folder, files in inside.items():
        if not any(map(is_for_tests, test_folders(f"{folder}/"))):
            yield from (
                file
                for file in files
                if file.state != "skipped" and may_be_product(file.path) and not _is_a_test(writer, file)
            )


def _is_a_test(writer: Writer, file: File) -> bool:
    is_named = has_test_name(file.path)
    if is_named and (file.state != "ok" or not may_be_product(file.path)):
        return True
    found = writer.in_file(file.id)
    symbols = [each for each in found if each.qualname]
    # Where tests are callbacks the flag is the file's. In JavaScript, defining `describe` sets it too.
    by_file = file.language in ("typescript", "ruby") and not any(each.name in _DECLARERS for each in symbols)
    tests = [each for each in (found if by_file else symbols) if each.flags & Flag.TEST]
    if file.language == "python":  # whose reader goes by the start of a name
        tests = [
            each
            for each in tests
            if (is_named and each.name != "tests")
            or (each.kind == Kind.METHOD and re.match(_TEST_FUNCTION, each.name))
        ]
    if tests or not is_named:
        return bool(tests)
    # It may import its tests, or make them as it runs. Facts hold the names that it uses, and no comments.
    if re.search(_TEST_LIBRARY, writer.facts(file.id) or b""):
        return True
    defined = [each for each in symbols if each.kind in (Kind.CLASS, Kind.FUNCTION)]
    return not defined or any(e.flags & Flag.FIXTURE or re.search(_GIVES_TESTS, e.name) for e in symbols)


def _named_by_settings(
    writer: Writer, projects: dict[str, str], known: set[int]
) -> Iterator[tuple[int, list[int]]]:
    """The files that only pytest's `python_files` makes tests, each with its tests."""
    for path, text in projects.items():
        folder, name = posixpath.split(path)
        if name in SETTINGS and "python_files" in text:
            naming = Naming(text)
            # A pattern for every file is narrowed by where pytest is told to look.
            if naming.is_test_file("any.py"):
                continue
            for file in writer.files_under(folder) if folder else writer.files():
                if file.language == "python" and file.id not in known and naming.is_test_file(file.path):
                    tests = [each.node for each in writer.in_file(file.id) if _is_collected(each, naming)]
                    if tests:
                        yield file.id, tests


def _is_collected(symbol: Symbol, naming: Naming) -> bool:
    is_named = symbol.name.startswith("test") or naming.is_unusual_function(symbol.name)
    is_function = symbol.kind in (Kind.FUNCTION, Kind.METHOD)
    return is_named and is_function and not symbol.flags & (Flag.LOCAL | Flag.FIXTURE)
