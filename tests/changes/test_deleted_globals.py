"""In PHP and Ruby a name that the repository lacks may be a library's, but seldom one that it just had."""

import pytest

GUARDED = "if (!function_exists('{0}')) {{ function {0}() {{}} }}"


@pytest.mark.parametrize(
    ("definition", "use", "is_broken"),
    [
        ("function price() {}", "price();", True),
        ("namespace A; function price() {}", "namespace A; price();", True),
        ("class Cart {}", "new Cart();", True),
        ("class Cart { static function of() {} }", "Cart::of();", True),
        ("class Cart {}", "class Big extends Cart {}", True),
        ("const RATE = 1;", "echo RATE;", True),
        (GUARDED.format("price"), "price();", True),
        (GUARDED.format("str_contains"), "str_contains();", False),
        ("namespace A; function strlen() {}", "namespace A; strlen();", False),
        ("if (!class_exists('Override')) { class Override {} }", "new Override();", False),
        ("function price() {}", "if (function_exists('price')) price();", False),
        ("namespace A; class Cart {}", "use A\\Cart;", False),
    ],
)
def test_php(repository, definition, use, is_broken):
    project = repository({"lib.php": f"<?php {definition}", "index.php": f"<?php {use}"})
    (project.root / "lib.php").write_text("<?php")
    assert bool(project.impact_of_diff().broken) == is_broken


def test_a_new_dependency_may_supply_the_name(repository):
    project = repository({"composer.json": "{}", "lib.php": "<?php class A {}", "index.php": "<?php new A;"})
    (project.root / "lib.php").unlink()
    (project.root / "composer.json").write_text('{"require": {"acme/a": "*"}}')
    assert not project.impact_of_diff().broken


@pytest.mark.parametrize(
    ("path", "name", "is_broken"),
    [
        ("app/models/cart.rb", "Cart", True),
        ("lib/set.rb", "Set", False),
        ("lib/patches/redis.rb", "Redis", False),
        ("config/initializers/redis.rb", "Redis", False),
    ],
)
def test_ruby(repository, path, name, is_broken):
    project = repository({path: f"class {name}\nend", "app/shop.rb": f"def open = {name}.new"})
    (project.root / path).unlink()
    assert bool(project.impact_of_diff().broken) == is_broken
