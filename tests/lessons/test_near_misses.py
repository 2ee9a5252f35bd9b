"""A rule that is typed almost right binds or is reported. Prose about rules is neither."""

import pytest

from codeintel_knowledge.entries import read_entries

LESSON = "- [pitfall] **Lock first** — Or two writers meet.\n  - applies_to: app/locks.py"


def read(rest):
    return read_entries(".lessons/locks.md", f"{LESSON}{rest}\n", "store")


@pytest.mark.parametrize(
    "rest",
    [
        "\n  needs_approval: true",
        "\n  Needs approval: yes",
        "\n  only_from: work",
        "\n  Only from: app/jobs.py",
        "\n  -needs_approval: true",
        "\n  \u2013 needs_approval: true",
        "\n  - needs_approval",
        "\n  - Needs approval",
        "\n  - needs_approval true",
        "\n  - needs_approval = true",
        "\n  - needs_approval\uff1atrue",
        "\n  - needsApproval: true",
        "\n  - [x] needs_approval",
        '\n  - "needs_approval": true',
        "\n  - _needs_approval_: true",
        "\n  - requires_approval: true",
        "\n  - approval: required",
        "\n  - rule: needs_approval",
        "\n  - never_calls: app/db.py",
        "\n  - must not reach: app/db.py",
        "\n  - never reaches app/db.py",
        "\n  - only_called_from: work",
        "\n  - changes_with -> docs/locks.md",
        "\n  > - needs_approval: true",
        "\n  | needs_approval | true |",
        "\n- needs_aproval: true",
        "\n\nneeds_approval: true",
        "\n\n## Rules\n\nonly_from: app/*",
        "\n  <!-- id:PIT-1 | needs_approval:true -->",
        ", needs_approval: true",
        " only_from: app/jobs.py",
        "\n\n  And so it has never_reaches: app/db.py as its rule.",
    ],
)
def test_it_is_reported_with_the_way_to_write_it(rest):
    (problem,) = read(rest).problems
    assert problem.path == ".lessons/locks.md" and "own sub-bullet: `- " in problem.message


def test_front_matter_is_no_place_for_a_rule():
    found = read_entries(".lessons/a.md", f"---\nneeds_approval: true\n---\n{LESSON}\n", "store")
    assert [problem.line for problem in found.problems] == [2]


def test_a_formatter_s_backslash_changes_nothing():
    (lesson,) = read("\n  - needs\\_approval: true").lessons
    assert [rule.predicate for rule in lesson.rules] == ["needs_approval"]


@pytest.mark.parametrize(
    "rest",
    [
        "\n\n  A refund\n  needs approval",
        "\n\n  Approval: ask whoever is on call.",
        "\n  - Needs approval from the team before a release",
        "\n  - Never use floats",
        "\n  - Approved: yes",
        "\n  Columns " + "a," * 200 + " are all of them",
        "\n  - Never use os.system",
        "\n\n  We may add `needs_approval: true` later.",
        "\n\n  We thought of\n  `only_from`.",
        "\n\n  ```\n  needs_approval: true\n  ```",
        "\n  <!-- - needs_approval: true -->",
        "\n  <!-- id:PIT-1 | approved:2026-01-05 -->",
        "\n  \\- needs_approval: true",
    ],
)
def test_prose_is_left_alone(rest):
    (lesson,), _, problems = read(rest)
    assert (lesson.rules, problems) == ([], [])
