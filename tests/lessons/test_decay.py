"""A lesson's state is a function of dates, tested at each boundary."""

from datetime import date, timedelta

import pytest

from codeintel_knowledge.library import Library
from codeintel_knowledge.policy import Policy

BORN = date(2026, 1, 1)


def standing(day, lesson_type="pitfall", comment="", cited=(), policy=None, path=".lessons/a.md", more=""):
    files = {path: f"- [{lesson_type}] **T** ({BORN})\n{more}  <!-- id:A | {comment} -->\n".encode()}
    for offset in cited:
        files[f".lessons/events/m/{BORN + timedelta(offset)}_{offset:x}_cite_A.json"] = b""
    return Library.from_files(files, policy, BORN + timedelta(day)).get("A")


@pytest.mark.parametrize(
    ("lesson_type", "refs", "dormant", "archived"),
    [
        *((name, 0, 90, 180) for name in ("decision", "model")),
        *((name, 0, 60, 150) for name in ("guideline", "pitfall", "process")),
        ("pitfall", 9, 60, 150),
        ("pitfall", 10, 120, 210),
        ("decision", 10, 180, 270),
    ],
)
def test_each_boundary(lesson_type, refs, dormant, archived):
    days = (dormant - 1, dormant, archived - 1, archived)
    states = [standing(day, lesson_type, f"ref:{refs}").state for day in days]
    assert states == ["active", "dormant", "dormant", "archived"]


def test_what_never_fades():
    assert standing(9000, "principle").state == standing(9000, "correction").state == "active"
    assert standing(9000, more="  - needs_approval: true\n").state == "active"
    assert (
        Library.from_files({".lessons/a.md": b"- **T**\n  <!-- id:A | last:2001-01-01 -->"}).get("A").state
        == "active"
    )


def test_a_young_lesson_is_immune():
    hasty = Policy(dormant_days={"operational": 5})
    assert [standing(day, policy=hasty).state for day in (29, 30)] == ["active", "dormant"]


def test_a_reference_revives_from_its_day_on():
    found = [standing(day, cited=[200]) for day in (199, 200, 259, 260)]
    assert [(one.state, one.refs) for one in found] == [
        ("archived", 0),
        ("active", 1),
        ("active", 1),
        ("dormant", 1),
    ]


def test_cites_make_a_veteran():
    assert standing(120, comment="ref:9", cited=[1]).state == "active"


def test_an_archives_entry_is_archived_until_it_is_cited():
    states = [standing(1, path="TECH-archive-2026-01.md", cited=cited).state for cited in ([], [1])]
    assert states == ["archived", "active"]


def test_valid_until_is_the_last_day():
    assert [standing(day, comment="valid_until:2026-01-11").status for day in (10, 11)] == ["live", "expired"]


def test_an_episodes_rank_halves_every_thirty_days():
    scores = [
        standing(day, comment="kind:episodic | actor:agent | confidence:0.5").score for day in (0, 30, 60)
    ]
    assert scores == pytest.approx([0.35, 0.175, 0.0875])
