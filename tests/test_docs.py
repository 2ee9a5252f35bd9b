"""The examples in the manual and in `--help` run, and the manual's links lead somewhere."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
import transcripts
import write_reference
from support.repositories import commit, git, write_files

from codeintel.model.settings import Settings
from codeintel_cli.launch import run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These run until stopped, or need a recording; each has tests of its own.
TESTED_ELSEWHERE = {"mcp", "watch", "--coverage"}
# These refuse unless something is waiting for them.
MAY_REFUSE = {"approve", "promote", "revive"}

PADDING = "".join(f"\n\ndef step_{number}():\n    return {number}\n" for number in range(15))
# What the help's examples name, besides the example shop.
FILES = {
    "app/locks.py": "def acquire(path):\n    return path\n" + PADDING,
    "src/tool.py": "",
    ".lessons/locks.md": (
        "- [pitfall] **Locks follow links** — Resolve them.\n  - applies_to: app/locks.py::acquire\n"
        "  <!-- id:PIT-7f3k2m -->\n"
        "- [decision] **One lock a file** — It is simple.\n  <!-- id:DEC-2b9q4x -->\n"
    ),
}


def blocks(language, pages=PAGES):
    for page in pages:
        yield from re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


def commands():
    """Those that are shown without their output. test_transcripts.py runs the others."""
    lines = []
    for page in PAGES[1:]:
        if transcripts.MARK not in (text := page.read_text(encoding="utf-8").replace("\\\n", "")):
            lines += re.findall(r"(?m)^(?:    |\$ )codeintel (?!\[)(.*)", text)
    lines += [line for block in blocks("(?:sh|bash)") for line in re.findall(r"(?m)^codeintel (.*)", block)]
    for module in (ROOT / "cli").rglob("*.py"):
        lines += re.findall(r"Example: codeintel (.*)", module.read_text(encoding="utf-8"))
    examples = {re.split(r" [|>#] ", line)[0].strip() for line in lines}
    return sorted(line for line in examples if TESTED_ELSEWHERE.isdisjoint(line.split()))


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    return tmp_path_factory.mktemp("docs") / "shop"


@pytest.fixture
def shop(template, tmp_path, monkeypatch):
    if not template.exists():
        write_files(shutil.copytree(ROOT / "examples/shop", template), FILES)
        assert run(["-C", str(template), "dead", "--baseline", "dead-code.json", "--update-baseline"]) == 0
        commit(template)
        git(template, "tag", "v1.2.0")
        git(template, "checkout", "-qb", "change")
        write_files(template, {"app/locks.py": FILES["app/locks.py"].replace("return path", "return [path]")})
    monkeypatch.chdir(shutil.copytree(template, tmp_path / "shop"))


@pytest.mark.parametrize("example", commands())
def test_a_command_runs(example, shop, capsys):
    words = shlex.split(example)
    code = run(words)
    errors = capsys.readouterr().err
    assert "Usage:" not in errors
    assert code == ("--check" in words and "--baseline" not in words) or MAY_REFUSE.intersection(words), (
        errors
    )


@pytest.mark.parametrize("example", [block for block in blocks("python") if "Project" in block])
def test_python_runs(example, shop):
    names = {}
    exec(example, names)
    assert names["project"].root == Path.cwd().resolve()


def test_the_python_api_answers_as_its_page_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/shop", tmp_path / "shop"))
    commit(Path.cwd())
    session = "".join(blocks("pycon", [ROOT / "docs/api.md"]))
    examples = doctest.DocTestParser().get_doctest(session, {}, "api.md", None, 0)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(examples)
    assert attempted and not failed


@pytest.mark.parametrize("example", list(blocks("toml")))
def test_settings_load(example):
    given = (None, example.encode()) if "tool.codeintel" in example else (example.encode(), None)
    assert Settings.from_text(*given).index.max_file_bytes > 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_the_reference_is_the_help():
    assert write_reference.PAGE.read_text("utf-8") == write_reference.text(), "run scripts/write_reference.py"


def test_the_readme_s_first_command_names_something_of_ours(make_project):
    target = re.search(r"bin/codeintel impact (\S+)", (ROOT / "README.md").read_text("utf-8"))[1]
    files = ROOT.glob(f"codeintel/**/{target.partition('.')[0]}.py")
    assert (
        make_project({str(each.relative_to(ROOT)): each.read_bytes() for each in files})
        .impact(target)
        .targets
    )
