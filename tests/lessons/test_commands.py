"""The `lessons` commands, and search and brief through them."""

import re

import pytest
from support.repositories import write_files


def found(lessons, *words):
    return [lesson["title"] for lesson in lessons(*words, "--format", "json")["lessons"]]


def test_every_command_answers_in_text_and_json(lessons):
    name = lessons("add", "Hold \x1b[2J briefly", "--type", "Pitfall", "--applies-to", "acquire").rstrip("\n")
    assert re.fullmatch(r"PIT-\w{6}", name)
    for words in (
        ["for", "app/locks.py"],
        ["list"],
        ["search", "hold"],
        ["brief"],
        ["show", name],
        ["audit"],
        ["export"],
        ["cite", name],
        ["link", name, "addresses", "slow locks"],
    ):
        text = lessons(*words, "--format", "text")
        assert name in text
        assert "\x1b" not in text
        assert name in str(lessons(*words, "--format", "json"))
    assert "forgotten" in lessons("forget", name, "--reason", "no")
    assert (found(lessons, "list"), len(found(lessons, "list", "--all"))) == ([], 1)
    lessons("revive", name)
    assert lessons("review") == "Nothing to review.\n"
    assert lessons("fix") == "Nothing to repair.\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["add", " "], "needs a title"),
        (["add", "x", "--type", "rumour"], "unknown type"),
        (["add", "x", "--confidence", "nan"], "from 0 to 1"),
        (["add", "x", "--actor", "robot:r"], "unknown actor"),
        (["add", "x", "--needs-approval"], "needs --applies-to"),
        (["for"], "give either"),
        (["for", "--diff", "nope"], "unknown revision"),
        (["show", "PIT-nope"], "no lesson has the id"),
        (["brief", "--stage", "lunch"], "unknown stage"),
        (["list", "--as-of", "2026-02-30"], "not a date"),
    ],
)
def test_bad_input_exits_2_with_its_cause(lessons, words, message):
    assert message in lessons(*words, code=2)


def test_add_warns_of_a_near_duplicate(lessons):
    first = lessons("add", "Resolve symlinks before locking").strip()
    lessons("add", "Never log a password")
    assert lessons.output.err == ""
    lessons("add", "resolve the symlink before locking")
    assert f"lessons update {first}" in lessons.output.err


def test_review_warns_before_a_lesson_fades(lessons):
    name = lessons("add", "x", "--type", "pitfall", "--date", "2026-01-01").strip()
    assert f"in 9 days\n    run codeintel lessons cite {name}" in lessons("review", "--as-of", "2026-02-21")


def test_search_ranks_finds_chinese_and_marks_the_archived(shop, lessons):
    lessons("add", "Retries", "--body", "Locking twice deadlocks the URLResolver")
    lessons("add", "Locks are advisory", "--date", "2020-01-01")
    write_files(shop.root, {"Knowledge/锁.md": "# 文件锁\n符号链接会锁住错误的文件flock。"})
    assert set(found(lessons, "search", "lock")) == {"Locks are advisory", "Retries"}
    assert "(archived)" in lessons("search", "advisory")
    assert found(lessons, "search", "resolver") == found(lessons, "search", "twice unheard") == ["Retries"]
    assert found(lessons, "search", "链接") == found(lessons, "search", "flock") == ["文件锁"]
    assert "符号链接会" in lessons("search", "链接")


@pytest.mark.parametrize(
    "text", ['"', "a AND", "NEAR(x", "title:x", "*", "", "x'; --", "\udcff", "^a " * 999]
)
def test_any_search_text_is_safe(lessons, text):
    lessons("add", "Something")
    assert found(lessons, "search", text) == []


def test_brief_pins_principles_and_keeps_to_its_budget(shop, lessons):
    types = ["pitfall"] * 20 + ["decision", "correction", "principle"]
    entries = [f"- [{name}] **{name} {number}** — {'words ' * 30}\n" for number, name in enumerate(types)]
    write_files(shop.root, {".lessons/all.md": "".join(entries)})
    assert sorted(found(lessons, "brief", "--stage", "plan")) == [
        "correction 21",
        "decision 20",
        "principle 22",
    ]
    assert sorted(found(lessons, "brief", "--budget", "75")) == ["correction 21", "principle 22"]
    for budget in (75, 200, 600):
        for format in ("text", "json"):
            assert len(lessons("brief", "--budget", str(budget), "--format", format)) <= budget * 4
    assert "Not shown: 21 lessons" in lessons("brief", "--budget", "75")
