"""Versions, trust and history."""

import contextlib
import random
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from datetime import date

import pytest
from support.repositories import commit, git

from codeintel import CodeIntelError, Project
from codeintel.lessons.store import Store

AGENT = "agent:bot"


def live(project):
    return {lesson.id for lesson in project.list_lessons().lessons}


def test_only_the_latest_version_is_live_and_can_be_updated(shop):
    first = shop.add_lesson("One", body="kept", applies_to="acquire").id
    shop.cite_lessons(first)
    second = shop.update_lesson(first, title="Two").id
    shown = shop.show_lesson(second)
    assert (live(shop), shown.body, shown.ref, shown.applies_to) == (
        {second},
        "kept",
        1,
        ["app/locks.py::acquire"],
    )
    assert [(version.id, version.status) for version in shown.lineage] == [
        (first, "superseded"),
        (second, "live"),
    ]
    with pytest.raises(CodeIntelError, match=f"stale, and the latest is {second}"):
        shop.update_lesson(first, title="Three")


def test_an_agent_proposes_and_a_person_promotes(shop):
    assert shop.show_lesson(shop.add_lesson("Seen once", actor=AGENT).id).kind == "episodic"
    assert shop.add_lesson("Truth", kind="static", actor=AGENT).status == "proposed"
    assert (
        shop.add_lesson("Rule", applies_to="acquire", needs_approval=True, actor=AGENT).status == "proposed"
    )
    ours = shop.add_lesson("Ours").id
    proposal = shop.update_lesson(ours, body="better", kind="episodic", actor=AGENT).id
    assert live(shop) & {ours, proposal} == {ours}
    for refused in (
        lambda: shop.promote_lesson(proposal, actor=AGENT),
        lambda: shop.promote_lesson(proposal, actor="system:ci"),
        lambda: shop.forget_lesson(ours, reason="in my way", actor=AGENT),
        lambda: shop.link_lesson(shop.add_lesson("Mine", actor=AGENT).id, "supersedes", ours, actor=AGENT),
    ):
        with pytest.raises(CodeIntelError, match=r"may not|does not let"):
            refused()
    shop.promote_lesson(proposal)
    assert live(shop) & {ours, proposal} == {proposal}


def test_a_derived_lesson_needs_sources_and_is_flagged_when_one_goes(shop):
    one, two = shop.add_lesson("One").id, shop.add_lesson("Two").id
    derived = shop.add_lesson("So", sources=[one, two], rationale="both").id
    for fields in (
        {"sources": [one, one], "rationale": "r"},
        {"sources": [one, two]},
        {"sources": [one, derived], "rationale": "r"},
        {"sources": [one, two], "rationale": "r", "actor": "system"},
    ):
        with pytest.raises(CodeIntelError):
            shop.add_lesson("No", **fields)
    assert derived in shop.forget_lesson(one, reason="wrong").warnings[0]
    assert [(item.issue, item.id) for item in shop.review_lessons().items] == [("unsupported", derived)]
    shop.revive_lesson(one)
    assert (live(shop), shop.review_lessons().items) == ({one, two, derived}, [])
    assert [event.action for event in shop.audit_lessons(one).events] == ["add", "forget", "revive"]


def test_as_of_shows_the_store_as_it_was(shop):
    first = shop.add_lesson("One", date=date(2026, 1, 1)).id
    second = shop.update_lesson(first, title="Two", date=date(2026, 2, 1)).id
    shop.forget_lesson(second, reason="r", date=date(2026, 3, 1))
    found = [shop.list_lessons(as_of=date(2026, month, 15)).lessons for month in (1, 2, 3)]
    assert [[lesson.id for lesson in lessons] for lessons in found] == [[first], [second], []]


@pytest.mark.parametrize("seed", range(4))
def test_no_commands_delete_history_or_leave_two_heads(shop, seed):
    chance = random.Random(seed)
    ids = [shop.add_lesson(f"Root {n}", kind=kind).id for n, kind in enumerate(["static", "episodic"])]
    lines = set()
    for step in range(60):
        name, other, actor = chance.choice(ids[-5:]), chance.choice(ids), chance.choice(["human", AGENT])
        with contextlib.suppress(CodeIntelError):
            match chance.randrange(7):
                case 0 | 1:
                    ids.append(shop.update_lesson(name, title=f"Step {step}", actor=actor).id)
                case 2:
                    shop.forget_lesson(name, reason="r", actor=actor)
                case 3:
                    shop.revive_lesson(name, actor=actor)
                case 4:
                    shop.promote_lesson(name)
                case 5:
                    shop.link_lesson(name, "supersedes", other, actor=actor)
                case 6:
                    ids.append(shop.add_lesson(f"Step {step}", actor=actor).id)
        files = [path for path in (shop.root / ".lessons").rglob("*") if path.is_file()]
        before, lines = lines, {(path, line) for path in files for line in path.read_text().splitlines()}
        assert before <= lines
        with Store(shop).reading() as library:
            assert sum(version.live for version in library.lineage(name)) <= 1
    assert {lesson.id for lesson in shop.export_lessons().lessons} == set(ids)


def test_branches_merge_cleanly_with_the_right_counts(shop):
    shared, ours, theirs = (shop.add_lesson(title).id for title in ("Shared", "Ours", "Theirs"))
    commit(shop.root)
    git(shop.root, "branch", "other")
    for branch, own in (("other", theirs), ("main", ours)):
        git(shop.root, "checkout", "-q", branch)
        shop.cite_lessons(shared, shop.add_lesson(f"New on {branch}").id)
        shop.update_lesson(own, title=f"Updated on {branch}")
        commit(shop.root)
    git(shop.root, "merge", "-q", "other")
    assert {lesson.title: lesson.ref for lesson in shop.list_lessons().lessons} == {
        "Shared": 2,
        "New on main": 1,
        "New on other": 1,
        "Updated on main": 0,
        "Updated on other": 0,
    }


def test_two_heads_after_a_merge_are_a_conflict_that_review_settles(shop, lessons):
    name = shop.add_lesson("One").id
    commit(shop.root)
    git(shop.root, "branch", "other")
    for branch in ("other", "main"):
        git(shop.root, "checkout", "-q", branch)
        shop.update_lesson(name, body=branch)
        commit(shop.root)
    git(shop.root, "merge", "-q", "other")
    (conflict,) = shop.review_lessons().items
    lessons(*conflict.commands[0].split()[2:])
    assert (conflict.issue, len(live(shop)), shop.review_lessons().items) == ("conflict", 1, [])


def test_twenty_concurrent_cites_all_count(shop):
    name = shop.add_lesson("One", applies_to="acquire").id
    (shop.root / ".codeintel/lessons.db").unlink()
    with ProcessPoolExecutor(20) as pool:
        assert len(list(pool.map(Project(shop.root).cite_lessons, [name] * 20))) == 20
    assert shop.show_lesson(name).ref == 20


def test_of_concurrent_updates_one_wins(shop):
    name = shop.add_lesson("One").id
    with ThreadPoolExecutor(6) as pool:
        attempts = [pool.submit(shop.update_lesson, name, body=str(number)) for number in range(6)]
    assert sum("stale" in str(attempt.exception()) for attempt in attempts) == 5
    assert len(live(shop)) == 1
