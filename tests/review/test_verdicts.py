import json
import re

import anyio
import pytest
from mcp import Client, StdioServerParameters
from support.commands import CODEINTEL
from support.repositories import commit, git
from support.shop import BILLING

from codeintel import CodeIntelError, Project
from codeintel_cli.launch import run

POLICY = '[check]\nreview_risk = "low"\n'
NEWS = "# News\n\n- one\n- two\n- three\n"


@pytest.fixture
def shop(make_shop):
    shop = make_shop(files={"codeintel.toml": POLICY, "NEWS.md": NEWS})
    shop.edit("billing.py", "100", "1000")
    shop.write({"NEWS.md": NEWS + "- mills\n"})
    return shop


def give(shop, verdict, actor="agent:second", **options):
    return shop.project.record_review(verdict, "tried it", "main", actor=actor, **options)


def test_the_brief_gives_the_command_that_satisfies_the_gate(shop, capsys):
    def codeintel(*words):
        return run(["-C", str(shop.root), *words]), capsys.readouterr().out

    assert shop.found() == ["review"]
    command = re.search(r"`codeintel (review .*?)`", codeintel("review", "--diff", "main")[1])[1]
    assert codeintel(*command.replace("pass|fail", "pass").split())[0] == 0
    commit(shop.root)
    status, text = codeintel("check", "--diff", "main")
    assert status == 0 and "human:reviewer passed this change: WHY" in text
    assert re.search(
        "review +by human:reviewer .*verdict: pass; reason: WHY", codeintel("lessons", "audit")[1]
    )


def test_it_survives_a_rebase_over_nearby_edits_and_a_new_lesson(shop):
    give(shop, "pass")
    shop.project.add_lesson("Mills are not cents")
    commit(shop.root)
    git(shop.root, "checkout", "-q", "main")
    billing = "import os\n" + BILLING.replace("(amount):\n", "(amount):\n    os.sync()\n", 1)
    commit(shop.root, files={"billing.py": billing, "NEWS.md": NEWS.replace("- two", "- 1.5\n- two")})
    git(shop.root, "rebase", "-q", "main", "change")
    assert shop.found() == []


@pytest.mark.parametrize(
    "files",
    [
        {"views.py": "def show():\n    return 2\n"},
        {"NEWS.md": NEWS},
        {".lessons/events/run.sh": "true\n"},
        {"billing.py": BILLING.replace("100", "1000  # mills")},
        {"billing.py": re.sub(r"(.*)100\n(.*\n)", r"\2\g<1>1000\n", BILLING)},
    ],
    ids=["elsewhere", "part taken back", "among the events", "comment", "same lines in another order"],
)
def test_any_further_edit_voids_it(shop, files):
    seen = give(shop, "pass").change
    shop.write(files)
    assert shop.found() == ["review"]
    with pytest.raises(CodeIntelError, match="edited since"):
        give(shop, "pass", change=seen[:8])


def test_a_failure_needs_no_policy_and_the_next_reviewer_sees_it(make_shop):
    shop = make_shop()
    shop.edit("billing.py", "100", "1000")
    give(shop, "fail")
    assert shop.found() == ["review_failed"]
    shop.edit("billing.py", "1000", "10")
    assert shop.found() == []
    brief = shop.project.review("main")
    assert [(each.verdict, each.change == brief.change) for each in brief.reviews] == [("fail", False)]
    assert [file.path for file in brief.files] == ["billing.py"]


def test_only_a_person_lifts_a_failure(shop):
    give(shop, "fail")
    assert give(shop, "pass").still_failing
    assert shop.found() == ["review_failed"]
    give(shop, "pass", "human:ann")
    assert shop.found() == []
    give(shop, "fail", "human:bob")
    give(shop, "pass", "human:ann")
    shop.approve()
    assert shop.found() == ["review_failed"]
    shop.approve(waive=True)
    assert shop.found() == []


def test_the_policy_of_the_base_binds_and_can_ask_for_a_person(make_shop):
    shop = make_shop(files={"codeintel.toml": POLICY + "human_review = true\n"})
    shop.edit("billing.py", "100", "1000")
    shop.write({"codeintel.toml": ""})
    give(shop, "pass")
    assert shop.found() == ["policy_changed", "review"]
    give(shop, "pass", "human:ann")
    assert shop.found() == ["policy_changed"]


def test_a_change_below_the_risk_needs_none(make_shop):
    shop = make_shop(files={"codeintel.toml": POLICY.replace("low", "high")})
    shop.edit("billing.py", "100", "1000")
    assert shop.found() == []


def test_a_record_that_is_edited_or_spent_does_not_count(shop):
    record = give(shop, "fail").record
    shop.edit(record, '"fail"', '"pass"')
    assert shop.found() == ["review"]
    shop.merge()
    shop.write({record: None})
    assert shop.found() == ["audit_log"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--verdict pass", "needs a reason"),
        ("--reason fine", "go with --verdict"),
        ("--verdict pass --reason fine --change zz", "not the id"),
        ("--verdict pass --reason fine --actor agent", "say who"),
        ("--verdict pass --reason fine --staged", "no change"),
    ],
)
def test_a_mistake_records_nothing(shop, capsys, words, cause):
    assert run(["-C", str(shop.root), "review", *words.split()]) == 2
    assert cause in capsys.readouterr().err
    assert not (shop.root / ".lessons/events").exists()


def test_an_agent_reads_the_brief_and_gives_its_verdict(shop):
    command, *words = [*CODEINTEL, "-C", str(shop.root), "mcp"]

    async def review():
        async with Client(StdioServerParameters(command=command, args=words)) as client:
            brief = (await client.call_tool("review", {"diff": "main", "budget": 500})).content[0].text
            assert "total * 1000" in brief and len(brief) <= 2000
            assert (await client.call_tool("review", {"verdict": "looks good"})).is_error
            verdict = re.search(r'verdict="pass\|(.*)"', brief)[1]
            return (await client.call_tool("review", {"diff": "main", "verdict": verdict})).content[0].text

    assert anyio.run(review).startswith("Recorded: agent:mcp failed")
    assert shop.found() == ["review", "review_failed"]


def test_a_void_failure_is_still_noted_beside_another_reviewer_s_pass(shop):
    give(shop, "fail", "human:bob")
    shop.write({"NEWS.md": NEWS})
    give(shop, "pass")
    assert "human:bob failed another version" in str(shop.project.check("main").notes)
    give(shop, "pass", "human:bob")
    assert "failed" not in str(shop.project.check("main").notes)


def test_code_among_the_housekeeping_needs_a_review_and_prose_does_not(make_shop):
    shop = make_shop(files={"codeintel.toml": POLICY})
    shop.write({".github/notes.md": "Hello\n"})
    assert shop.found() == []
    shop.write({".github/scripts/release.py": "import os\n\nos.sync()\n"})
    assert shop.found() == ["review"]


def test_a_missing_or_failed_review_is_reported_as_sarif(shop, capsys):
    give(shop, "fail")
    assert run(["-C", str(shop.root), "check", "--diff", "main", "--format", "sarif"]) == 1
    (report,) = json.loads(capsys.readouterr().out)["runs"]
    assert {each["ruleId"] for each in report["results"]} == {"review", "review_failed"}


def test_the_commands_that_check_suggests_name_the_same_change(make_shop, capsys):
    shop = make_shop("needs_approval: true", files={"codeintel.toml": POLICY})
    shop.edit("billing.py", "100", "1000")
    commit(shop.root)
    shop.edit("views.py", "1", "2")
    git(shop.root, "add", "-A")
    here = ["-C", str(shop.root)]
    assert run([*here, "check", "--staged", "--diff", "main"]) == 1
    review, approve = re.findall(r"`codeintel ([^`]+)`", capsys.readouterr().out)
    assert run([*here, *approve.split()]) == 0
    git(shop.root, "add", "-A")
    assert run([*here, *review.split(), "--verdict", "pass", "--reason", "tried"]) == 0
    git(shop.root, "add", "-A")
    assert shop.found("main", staged=True) == []


def test_an_approval_is_no_part_of_the_change_to_review(make_shop):
    shop = make_shop("needs_approval: true")
    shop.edit("billing.py", "100", "1000")
    before = Project(shop.root).review()
    shop.approve()
    after = Project(shop.root).review()
    assert (after.change, after.subject, after.files) == (before.change, before.subject, before.files)
