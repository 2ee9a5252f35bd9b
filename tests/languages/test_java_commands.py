"""Dead code, test selection and diffs in JVM projects."""

import pytest
from support.graphs import split_files
from support.repositories import commit, git, write_files

SHOP = """
    // file: shop/src/main/java/shop/Cart.java
    package shop;
    import money.Coin;
    public class Cart {
        public static void main(String[] args) { new Cart().total(null); }
        public int total(Coin coin) { return coin.worth(1); }
        int count() { return 0; }
        public void spare() {}
        private void unused() {}
        public int getSize() { return 0; }
        void byExpression() { parse("cart.byText()"); }
        void byText() {}
    }
    // file: shop/src/main/java/money/Coin.java
    package money;
    public class Coin {
        public int worth(int times) { return times; }
    }
    // file: shop/src/main/java/fake/Coin.java
    package fake;
    public class Coin {
        public int worth(int times) { return 0; }
    }
    // file: shop/src/main/kotlin/shop/Till.kt
    package shop
    import money.Coin
    fun ring(coin: Coin) = coin.worth(2)
    // file: shop/src/test/java/shop/CartTest.java
    package shop;
    class CartTest {
        @Test void totals() { new Cart().total(null); }
    }
"""
COIN = "shop/src/main/java/money/Coin.java"
CART = "shop/src/main/java/shop/Cart.java"


@pytest.mark.parametrize(
    ("build", "public"),
    [
        ("plugins {\n  id 'java-library'\n}", set()),
        ("plugins {\n  id 'application'\n}", {"spare", "Coin", "ring"}),
    ],
)
def test_public_names_are_dead_only_in_an_application(make_project, build, public):
    found = make_project(split_files(SHOP) | {"shop/build.gradle": build}).dead()
    assert {each.name for each in found.dead} == {"count", "unused", "byExpression"} | public
    assert {"getSize", "byText"} <= {each.name for each in found.uncertain}


@pytest.mark.parametrize(
    ("build", "arguments"),
    [
        ("pom.xml", ["-Dtest=shop.CartTest", "-Dsurefire.failIfNoSpecifiedTests=false"]),
        ("settings.gradle", [":shop:test", "--tests", "shop.CartTest"]),
        ("shop/build.gradle", ["-p", "shop", ":test", "--tests", "shop.CartTest"]),
    ],
)
def test_runner_arguments(make_project, build, arguments):
    (command,) = make_project(split_files(SHOP) | {build: ""}).tests(f"{COIN}::Coin.worth").commands
    assert list(command.arguments) == arguments


@pytest.fixture
def impact_of_edit(make_project):
    def edit(path, old, new):
        files = split_files(SHOP)
        project = make_project(files)
        git(project.root, "init")
        commit(project.root)
        assert old in files[path]
        write_files(project.root, {path: files[path].replace(old, new)})
        return project.impact_of_diff("HEAD")

    return edit


def names(rows):
    return {row.id.partition("::")[2] for row in rows}


@pytest.mark.parametrize("new", ["worth(int times, int more)", "value(int times)"])
def test_a_changed_method_breaks_its_callers_in_both_languages(impact_of_edit, new):
    assert names(impact_of_edit(COIN, "worth(int times)", new).broken) == {"Cart.total", "ring"}


def test_a_changed_import_affects_only_the_users_of_that_name(impact_of_edit):
    impact = impact_of_edit(CART, "import money.Coin", "import fake.Coin")
    reached = names(impact.targets) | names(impact.affected)
    assert "Cart.total" in reached and "Cart.count" not in reached


def test_comments_change_nothing(impact_of_edit):
    assert not impact_of_edit(COIN, "{ return times; }", "{\n /** why */ return times; // so\n}").affected


def test_a_renamed_class_breaks_its_users(impact_of_edit):
    assert names(impact_of_edit(COIN, "class Coin", "class Piece").broken) >= {"Cart.total", "ring"}
