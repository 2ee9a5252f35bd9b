"""Which language a path is in. Cheap to import: a language's code loads when it is first needed."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from codeintel.linking.language import Language


class _Entry(NamedTuple):
    family: str  # languages of one family can call each other
    extensions: str
    test_names: str  # a pattern for the names of its test files


DOCUMENT = "document"  # in the index, the language of the files for which `is_document` holds
_LANGUAGES = {
    "python": _Entry("python", "py pyw ipynb", r"test_.*\.pyw?|.*_tests?\.py|tests\.py|conftest\.py"),
    "typescript": _Entry(
        "typescript", "ts tsx mts cts js jsx mjs cjs vue svelte", r".*[._-](test|spec|cy)\.\w+|test\.\w+"
    ),
    "go": _Entry("go", "go", r".*_test\.go"),
    "java": _Entry("jvm", "java", r".*(Tests?|IT)\.java"),
    "kotlin": _Entry("jvm", "kt kts", r".*(Tests?|IT)\.kt"),
    "csharp": _Entry("csharp", "cs", r".*Tests?\.cs"),
    "rust": _Entry("rust", "rs", r"tests?\.rs"),
    "c": _Entry("c", "c h cc cpp cxx cppm ixx hh hpp hxx inl ipp", r"test_.*|.*[_-](unit)?tests?\.\w+"),
    "ruby": _Entry("ruby", "rb rake erb jbuilder gemspec ru", r".*_(spec|test)\.rb|test_.*\.rb"),
    "php": _Entry("php", "php", r".*Test\.php"),
    DOCUMENT: _Entry(DOCUMENT, "", "(?!)"),
}
# Code that can use theirs, in files that no reader takes. The grammars of parser generators are among them.
_UNREAD_EXTENSIONS = {
    "python": "wsgi asgi tac rpy py3 pyx pxi sage ipy",
    "typescript": "astro mdx marko coffee es6 jsm gjs gts pegjs peggy",
    "jvm": "groovy scala clj jsp jspx aj jj jjt cup flex g4",
    "csharp": "cshtml razor aspx ascx csx vb fs",
    "c": "m mm cu cuh c++ h++ tcc tpp inc ino y yy l ll rl",
    "rust": "lalrpop",
    "ruby": "thor builder haml slim rabl arb rbw",
    "php": "phtml php5 php7 inc module install theme",
}
NAMES = tuple(_LANGUAGES)
_BY_EXTENSION = {
    extension: name for name, entry in _LANGUAGES.items() for extension in entry.extensions.split()
}

EXTENSIONS = tuple(_BY_EXTENSION)
_BY_PROGRAM = {
    **dict.fromkeys(b"python pythonw pypy ipython uv pipx".split(), "python"),
    **dict.fromkeys(b"node nodejs deno bun tsx ts-node zx javascript typescript".split(), "typescript"),
    **dict.fromkeys(b"ruby jruby".split(), "ruby"),
    b"php": "php",
}
# The first of those programs on the line, with or without a version: `#!/usr/bin/env -S python3.12 -u`.
_SHEBANG = rb"#![^\r\n]{0,200}?(?<![\w.-])(%s)[\d.]*(?!\S)" % b"|".join(_BY_PROGRAM)
_KERNEL = rb'"kernelspec":\s*\{[^{}]*"language":\s*"([a-zA-Z]+)'
# The family of languages whose imports each steers.
_PROJECT_FILES = {
    **dict.fromkeys(("pyproject.toml", "setup.cfg", "tox.ini"), "python"),
    **dict.fromkeys(("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"), "python"),
    **dict.fromkeys(("package.json", "pnpm-workspace.yaml", ".babelrc"), "typescript"),
    **dict.fromkeys(("deno.json", "deno.jsonc", "import_map.json"), "typescript"),
    **dict.fromkeys(("go.mod", "go.work"), "go"),
    "Cargo.toml": "rust",
    "composer.json": "php",
    "Directory.Build.props": "csharp",
}
# The compiler's, those that it commonly extends, and the tools' that define aliases. Some are sources too.
_JAVASCRIPT_SETTINGS = r"""(?x)(^|/)(
    [\w.-]*[tj]sconfig[^/]*\.json
    | (tsconfigs?|ts-config|typescript-config|config-typescript)/[^/]+\.json
    | webpack[\w.-]*\.[cm]?[jt]s
    | (electron\.)?(vite|vitest|jest|babel|svelte|nuxt|next|astro|vue|craco|metro|rollup|rolldown
                   |rspack|rsbuild|tsup|tsdown|build|wxt|nitro)[\w.-]*\.config[\w.-]*\.([cm]?[jt]s|json)
)$"""
_CONFIGURATION = r"""
    (^|/)((application|bootstrap)[\w-]*\.(ya?ml|properties) | appsettings[\w.]*\.json)$
    | (^|/)(\.?env[\w.]*\.(example|sample|template|dist) | (example|sample)\.env)$
"""
_DOCUMENT = rf"""(?x)
    \.(sql|SQL|prisma|jinja2?|j2|tmpl|gotmpl|gohtml|cshtml|razor)$
    | (^|/)(templates?|[vV]iews|jinja2|layouts|partials)/.*\.(html?|txt|xml|json|md|tpl|svg|eml|csv)$
    | {_CONFIGURATION}
"""
_DOCUMENT_EXTENSIONS = frozenset(re.findall(r"\w+", _DOCUMENT)) | {"jinja", "htm", "yml", "yaml"}
_TEST_FOLDER = r"(^|/)(tests?|__tests__|__mocks__|spec|testdata|js_tests|[\w.]+\.\w*Tests?)(?=/)"
# A folder for one kind of tests. Not just any word will do: `lab_tests` and `test_runner` may be the product.
_KINDS_OF_TEST = "e2e|end[_-]to[_-]end|unit|integration|functional|acceptance|smoke|regression|browser|ui"
_SUITE_FOLDER = rf"(^|/)(tests?[_-]({_KINDS_OF_TEST})|({_KINDS_OF_TEST})[_-]?tests?)(?=/)"
# Those whose toolchains don't decide what a test is, so that what the files hold can.
_TESTS_BY_CONTENT = ("python", "typescript", "ruby", "php")
_SURELY_A_TEST = r"(^|/)(conftest\.py|test\.\w+)$|\.(test|spec|cy)\.\w+$"
# A `test` package inside a product (django/test/) ships to users; one at these places does not.
_SHIPPED_TEST_FOLDER = r"^(src/)?(?!src/|Lib/)[^/]+/test/"
_JVM_SOURCE_SET = r"(?:^|/)src/(main|\w+Main|test\w*|\w+Test)/"


def language_of(path: str, content: bytes | None = None) -> str | None:
    """Given its `content`, a script goes by its `#!` line, and a notebook by its kernel."""
    if content and may_be_script(path):
        program = re.match(_SHEBANG, content)
        return _BY_PROGRAM.get(program[1]) if program else None
    if content and is_notebook(path) and (kernel := re.search(_KERNEL, content)):
        return _BY_PROGRAM.get(kernel[1].lower())
    stem, _, extension = path.rpartition(".")
    return _BY_EXTENSION.get(extension) if stem else None


def is_unread_code(path: str, content: bytes, families: Iterable[str]) -> bool:
    """Whether a file that no reader takes holds code of these families, by its extension or `#!` line."""
    language, extension = language_of("script", content), path.rpartition(".")[2].lower()
    own = language or _BY_EXTENSION.get(extension)
    return any((own and family_of(own) == each) or extension in unread_extensions(each) for each in families)


def unread_extensions(family: str) -> list[str]:
    return _UNREAD_EXTENSIONS.get(family, "").split()


def may_be_script(path: str) -> bool:
    return path.rfind(".") <= path.rfind("/")


def is_notebook(path: str) -> bool:
    return path.endswith(".ipynb")


def may_be_source(path: str) -> bool:
    """Whether some content would make it a source file."""
    return language_of(path) is not None or may_be_script(path)


def is_document(path: str) -> bool:
    """Whether it is a template, SQL or configuration. It is in the index, but `language_of` gives None."""
    may_be = path.rpartition(".")[2] in _DOCUMENT_EXTENSIONS  # which spares most paths the pattern
    return may_be and re.search(_DOCUMENT, path) is not None and not is_project_file(path)


def is_configuration(path: str) -> bool:
    """Whether it is a document that gives keys their values."""
    return is_document(path) and re.search(_CONFIGURATION, path, re.VERBOSE) is not None


def may_be_indexed(path: str) -> bool:
    return may_be_source(path) or is_project_file(path) or is_document(path)


def family_of(language: str) -> str:
    return _LANGUAGES[language].family


def steered_family(path: str) -> str | None:
    """For a project file, the family of languages for which it steers how imports are found."""
    name = path.rpartition("/")[2]
    if name.endswith(".csproj"):
        return "csharp"
    if name.endswith(".json") and _is_javascript_settings(path):
        return "typescript"
    return _PROJECT_FILES.get(name)


def is_project_file(path: str) -> bool:
    return steered_family(path) is not None


def is_manifest_in_code(path: str) -> bool:
    """Whether a source file steers imports too, so that its text is kept like a project file's."""
    return path.rpartition("/")[2] == "setup.py" or (
        not path.endswith(".json") and _is_javascript_settings(path)
    )


def _is_javascript_settings(path: str) -> bool:
    may_be = "config" in path or "webpack" in path  # which spares most paths the pattern
    return may_be and re.search(_JAVASCRIPT_SETTINGS, path) is not None


@lru_cache(maxsize=16)  # asked several times in a row
def is_test_path(path: str) -> bool:
    language = language_of(path)
    if language and family_of(language) == "jvm":
        # Below a source set the folders are packages, which may be called `test` or `spec`.
        if source_set := re.search(_JVM_SOURCE_SET, path):
            return "test" in source_set[1].lower()
        path = path.replace("/spec/", "/")
    if has_test_name(path):
        return True
    if language in _TESTS_BY_CONTENT and "test" in path and re.search(_SUITE_FOLDER, path):
        return True
    if language == "python":
        path = re.sub(_SHIPPED_TEST_FOLDER, "", path)
    return re.search(_TEST_FOLDER, path) is not None


def has_test_name(path: str) -> bool:
    language = language_of(path)
    return bool(language and re.fullmatch(_LANGUAGES[language].test_names, path.rpartition("/")[2]))


def test_folders(path: str) -> list[str]:
    """The folders round a file that are named like those of tests, outermost first."""
    return [path[: found.end()] for found in re.finditer(f"{_TEST_FOLDER}|{_SUITE_FOLDER}", path)]


def is_suite_folder(folder: str) -> bool:
    """Whether it is named for one kind of tests, like `tests_e2e`."""
    return re.search(_SUITE_FOLDER, folder.rpartition("/")[2] + "/") is not None


def may_be_product(path: str) -> bool:
    """Whether a file whose path is like a test's could be something else. No toolchain goes by that path."""
    return language_of(path) in _TESTS_BY_CONTENT and not re.search(_SURELY_A_TEST, path)


@cache
def load(language: str) -> "Language":
    rules: Language = import_module(f"{__name__}.{language}.rules").LANGUAGE
    return rules
