import os
import shlex

import pytest
from support.pages import mark, open_tab, panel

MARKUP = "</script><script>window.ran=1</script><!--<img src=x onerror=window.ran=1>|`a`::%0A@name$data"
FOLDER = "<img src=x onerror=window.ran=1>\"'&amp;|`%0A@name\x1b[31m\u202e日本"
SHOWN = FOLDER.replace("\x1b", "\\u001b").replace("\u202e", "\\u202e")

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows forbids such file names")


@pytest.fixture
def project(make_project):
    project = make_project(
        {
            "core.py": "def run(text): ...\n",
            f"{FOLDER}/<b>::x.py": f"from core import run\n\ndef __proto__():\n    run('{MARKUP}')\n",
            "constructor/__proto__.py": "from core import run\n\nrun(1)\n\ndef _idle(): ...\n",
        }
    )
    project.add_lesson(MARKUP, type="pitfall", body=f"Mind {MARKUP}", applies_to=["run"])
    return project


def assert_inert(page):
    assert page.evaluate("window.ran") is None
    assert page.locator("img, #panel script, #panel b").count() == 0


def test_names_code_and_lessons_stay_text_on_the_impact_page(project, visit):
    page = visit(project, "impact", "run")
    assert page.inner_text(".lesson .name") == MARKUP
    page.click(".lesson summary")
    assert page.inner_text(".lesson .body") == f"Mind {MARKUP}"
    assert SHOWN in open_tab(page, "Dependents")
    mark(page, "__proto__, direct").click()
    assert f"calls run\n{SHOWN}/<b>::x.py:4\nrun('{MARKUP}')" in panel(page)
    page.fill("#search", MARKUP)
    assert_inert(page)


def test_a_command_on_the_page_keeps_a_name_as_one_argument(project, visit):
    page = visit(project, "impact", "run")
    mark(page, "__proto__, direct").click()
    assert shlex.split(page.inner_text("#panel .quote.whole")) == [
        "codeintel",
        "tests",
        f"{SHOWN}/<b>::x.py::__proto__",
    ]


def test_a_name_stays_text_in_the_title(project, visit):
    page = visit(project, "impact", "constructor/__proto__.py", f"{FOLDER}/")
    assert "<img src=x" in page.title()
    assert "<img src=x" in page.inner_text("h1")
    assert_inert(page)


def test_names_stay_text_on_the_map(project, visit):
    page = visit(project, "map")
    mark(page, "onerror").click()
    assert page.inner_text("h2") == SHOWN
    assert_inert(page)


def test_the_policy_forbids_markup_from_strings_and_loading(project, visit):
    page = visit(project, "impact", "run")
    outcomes = page.evaluate(
        """async () => {
            const attempts = [() => { document.body.innerHTML = "<i>"; }, () => fetch("data:,x")];
            const outcomes = await Promise.allSettled(attempts.map(async (attempt) => attempt()));
            return outcomes.map((each) => each.status);
        }"""
    )
    assert outcomes == ["rejected", "rejected"]
    assert any("Content Security Policy" in fault for fault in page.faults)
    page.faults.clear()


def test_the_page_does_not_say_where_the_repository_is(project, visit):
    for words in (["impact", "run"], ["map"]):
        assert str(project.root.parent) not in visit(project, *words).content()
