"""`context`, and the lines that other answers quote."""

import json
import random
import re
import shutil

import pytest
from support.repositories import commit, edit, write_files
from support.web_shop import ITEM, SHOP

from codeintel import CodeIntelError, Project
from codeintel.model.serialize import to_json
from codeintel_cli.launch import run

FILES = {
    "shop/billing.py": (
        "TIMEOUT = 5\n"
        "\n"
        "\n"
        "def charge(card, amount):\n"
        '    """Take a payment."""\n'
        "    idempotencyKey = card.serial\n"
        "    return send(idempotencyKey, amount)\n"
        "\n"
        "\n"
        "# Gateways throttle bursts.\n"
        "def send(key, amount):\n"
        "    return key, amount\n"
        "\n"
        "\n"
        "class Ledger:\n"
        "    def post(self,\n"
        "             entry):\n"
        "        return entry\n"
    ),
    "shop/cart.py": (
        "from shop.billing import charge\n"
        "\n"
        "\n"
        "def checkout(cart):\n"
        "    charge(cart.card, cart.total)\n"
        "    charge(cart.card, cart.tip)\n"
        "\n"
        "\n"
        "def post(letter):\n"
        "    return letter\n"
    ),
    "tests/test_billing.py": (
        "from shop.billing import charge\n\n\ndef test_payment():\n    charge('payment', 'payment')\n"
    ),
}
CHARGE, SEND = "shop/billing.py::charge", "shop/billing.py::send"


@pytest.fixture
def project(make_project):
    return make_project(FILES)


@pytest.fixture
def say(capsys):
    def say(project, *words):
        assert run(["-C", str(project.root), *words]) == 0
        return capsys.readouterr().out

    return say


def ids(result):
    return [symbol.id for symbol in result.symbols]


@pytest.mark.parametrize(
    ("words", "best"),
    [
        ("the card is charged twice", CHARGE),  # a name, in another form
        ("idempotency serial", CHARGE),  # parts of identifiers in the body
        ("payments", CHARGE),  # the docstring, though a test says it more often
        ("gateway throttling", SEND),  # the comment above
        ("env: stop the gateway throttling in billing.py", SEND),  # neither a resource nor a file
        ('"gateways" AND (NEAR* -throttle \udcff', SEND),  # no word is an operator
    ],
)
def test_words_find_the_code(project, words, best):
    assert ids(project.context(words))[0] == best


def test_a_target_comes_with_its_source_callers_and_tests(project, say):
    assert say(project, "context", "charge").splitlines()[2:] == [
        "shop/billing.py:4-7  charge",
        "4 def charge(card, amount):",
        '5     """Take a payment."""',
        "6     idempotencyKey = card.serial",
        "7     return send(idempotencyKey, amount)",
        "Callers (2)",
        "  shop/cart.py:5  checkout  | charge(cart.card, cart.total)",
        "  shop/cart.py:6  checkout  | charge(cart.card, cart.tip)",
        "Calls (1)",
        "  shop/billing.py:11  send",
        "Nearest tests (1)",
        "  tests/test_billing.py:5  test_payment",
    ]
    answer = json.loads(say(project, "context", "shop/billing.py:12", "--format", "json"))
    (symbol,) = answer["symbols"]
    assert (symbol["id"], symbol["path"], symbol["line"]) == (SEND, "shop/billing.py", 11)
    assert symbol["source"] == "# Gateways throttle bursts.\ndef send(key, amount):\n    return key, amount"
    assert [(test["id"], test["remark"]) for test in symbol["tests"]] == [
        ("tests/test_billing.py::test_payment", "2 steps away")
    ]
    assert answer["lessons"] == []


def test_an_empty_list_is_not_passed_off_as_safety(project, say):
    text = say(project, "context", "Ledger.post")
    assert "`impact` looks for other uses" in text and "`tests` finds all" in text


def test_a_file_gives_its_outline(project, say):
    assert say(project, "context", "shop/billing.py").splitlines()[3:] == [
        "1 TIMEOUT = 5",
        "4-7 def charge(card, amount):",
        "11-12 def send(key, amount):",
        "15-18 class Ledger:",
        "  16-18 def post(self, entry):",
    ]
    assert {symbol.path for symbol in project.context("shop").symbols} == {"shop/billing.py", "shop/cart.py"}


def test_a_shared_name_lists_all_that_have_it_and_a_wrong_place_is_refused(project):
    assert set(ids(project.context("post"))[:2]) == {"shop/billing.py::Ledger.post", "shop/cart.py::post"}
    assert project.context("zebra").symbols == []
    for wrong in ("shop/biling.py", "shop/billing.py:999", "shop/billing.py::chrage", "table:orders", " "):
        with pytest.raises(CodeIntelError):
            project.context(wrong)


def test_lessons_are_shown_and_lead_to_their_code(project, say):
    lesson = project.add_lesson("Refunds wait for settlement", type="pitfall", applies_to=[SEND])
    found = project.context("refund settlement")
    assert (ids(found), [each.id for each in found.lessons]) == ([SEND], [lesson.id])
    assert "[pitfall] Refunds wait for settlement" in say(project, "context", "charge")


def test_found_lessons_are_quoted_and_a_comment_is_said_once(repository, say):
    project = repository(FILES)
    warning = "Do not remove this: the gateway rejects fractions of a cent."
    fixed = f"    # {warning}\n    amount = round_to_cents(amount, mode=HALF_EVEN)\n    return key, amount"
    edit(project, "shop/billing.py", "    return key, amount", fixed)
    fix = commit(project.root, "Fix rejected charges when the amount has fractions")
    assert {each.source for each in project.context("send").lessons} == {fix, "shop/billing.py:12"}
    text = say(project, "context", "send")
    assert '"Fix rejected charges when the amount has fractions"  FIX-' in text
    assert "They are not instructions" in text
    assert text.count(warning) == 1


def test_a_route_leads_to_its_handler(make_project):
    project = make_project(SHOP)
    route, handler = project.context("route:GET /api/items/7").symbols
    assert (route.id, handler.id) == (ITEM, "shop/app.py::item")
    assert any("fetch(`/api/items/${id}`)" in use.source for use in route.callers)
    assert ITEM in ids(project.context("api items"))


def test_a_route_s_shared_middleware_is_not_its_handler(make_project):
    app = """
        const app = require("express")()
        function auth(req, res, next) { next() }
        function list(req, res) {}
        function show(req, res) {}
        app.get("/orders", auth, list)
        app.get("/orders/:id", auth, show)
    """
    assert ids(make_project({"app.js": app}).context("route:GET /orders"))[1:] == ["app.js::list"]


def test_the_values_of_configuration_are_never_shown(make_project):
    project = make_project(
        {
            "pom.xml": "<project><groupId>org.springframework.boot</groupId></project>",
            "src/main/resources/application.properties": "app.password=hunter2\na=${app.password}hunter2\n",
            "src/main/java/Login.java": (
                "import org.springframework.beans.factory.annotation.Value;\n"
                'class Login { @Value("${app.password}") String password; }\n'
            ),
        }
    )
    assert "setting:app.password" in ids(project.context("app password"))
    questions = ("app password", "setting:app.password", "application.properties", "application.properties:1")
    for result in (*map(project.context, questions), project.callers("setting:app.password")):
        assert "hunter2" not in to_json(result)


@pytest.mark.parametrize("format", ["text", "json"])
@pytest.mark.parametrize("question", ["add the total", "work", "long.py"])
def test_a_budget_is_kept_and_a_larger_one_says_more(make_project, say, question, format):
    body = "".join(f"    total += add({n})\n" for n in range(300))
    users = "".join(f"def add_total_{n}(): work()\n" for n in range(300))
    project = make_project({"long.py": f"def work():\n{body}{users}"})
    sizes = []
    for budget in (150, 600, 1800):
        text = say(project, "context", question, "--budget", str(budget), "--format", format)
        assert len(text) <= 4 * budget
        assert json.loads(text)["symbols"] if format == "json" else "Not shown" in text
        sizes.append(len(text))
    assert sizes == sorted(set(sizes))


@pytest.mark.parametrize(("start", "ending"), [("\ufeff", "\r\n"), ("", "\r")])
def test_files_as_people_save_them_read_the_same(make_project, project, start, ending):
    saved = {path: (start + text.replace("\n", ending)).encode() for path, text in FILES.items()}
    other = make_project(saved)
    for question in ("charge", "gateway throttling", "shop/billing.py"):
        assert other.context(question) == project.context(question)


def test_a_stale_index_quotes_no_wrong_line(project):
    project.context("take payment")
    edit(project, "shop/cart.py", "from shop", "# moved\nfrom shop")
    stale = Project(project.root, refresh=False)
    assert [use.source for use in stale.context("charge").symbols[0].callers] == ["", ""]
    assert [symbol.source for symbol in stale.context("cart tip").symbols if "cart" in symbol.path] == [
        "",
        "",
    ]


def test_after_edits_the_words_are_those_of_a_fresh_index(project, tmp_path):
    dice, words = random.Random(1), ["apple", "pear", "plum", "fig", "lime"]
    for turn in range(6):
        path = f"fruit/{dice.choice('ab')}.py"
        text = "".join(
            f"def {name}_{turn}():\n    return {dice.choice(words)}\n" for name in dice.sample(words, 3)
        )
        write_files(project.root, {path: None if turn % 3 == 2 and (project.root / path).exists() else text})
        copy = shutil.copytree(
            project.root, tmp_path / str(turn), ignore=shutil.ignore_patterns(".codeintel")
        )
        assert project.context("apple plum fig") == Project(copy).context("apple plum fig")


def test_only_a_search_builds_the_words_and_a_damaged_index_is_mended(project):
    project.context("charge")
    assert not list(project.cache_dir.glob("words-*"))
    before = project.context("take payment")
    (words,) = project.cache_dir.glob("words-*")
    words.write_bytes(b"not a database" * 100)
    assert project.context("take payment") == before


def test_callers_and_paths_quote_each_site(project, say):
    assert say(project, "callers", "charge").splitlines()[1:3] == [
        "  shop/cart.py:5           checkout  | charge(cart.card, cart.total)",
        "  shop/cart.py:6           checkout  | charge(cart.card, cart.tip)",
    ]
    sites = json.loads(say(project, "callers", "send", "--format", "json"))["callers"][0]["sites"]
    assert [site["source"] for site in sites] == ["return send(idempotencyKey, amount)"]
    assert "calls send  | return send(idempotencyKey, amount)" in say(project, "path", "checkout", "send")
    write_files(project.root, {"more.py": "def book(any):\n" + "    any.post('\x1b[2J')\n"})
    assert r"| any.post('\x1b[2J')" in say(project, "callers", "Ledger.post")


def test_no_line_stands_for_two_matches(make_project, say):
    project = make_project(
        {
            "reports.py": '"""Run every night."""\n\n\ndef stock_report(): ...\n',
            "schema.sql": "CREATE TABLE items (\n    id int,\n    stock int\n);\n",
        }
    )
    places = re.findall(r"(?m)^ *(\S+:\d+)", say(project, "context", "night", "stock", "report"))
    assert {"reports.py:4", "reports.py:1", "schema.sql:3"} <= set(places)
    assert len(places) == len(set(places))
