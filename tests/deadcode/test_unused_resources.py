"""Unused templates, routes, columns and keys, and files that are dead as a whole."""

import json

import pytest

VIEWS = "resources/views"
SHOP = {
    "composer.json": '{"type": "project", "require": {"laravel/framework": "^12", "acme/billing": "^1"}}',
    "routes/web.php": "<?php Route::get('cart', fn () => view('shop.cart'));",
    f"{VIEWS}/shop/cart.blade.php": "<p>Cart</p>",
}
OLD = f"{VIEWS}/shop/old-row.blade.php"


def reasons(findings, *kinds):
    return {each.id: each.reason for each in findings if each.kind in kinds}


def test_a_template_that_only_dead_code_renders_is_dead(make_project):
    files = {
        "app/a.php": "<?php function unused() { return view('shop.legacy'); }\nfunction price() {}",
        f"{VIEWS}/shop/legacy.blade.php": "@include('shop.old-row')",
        "app/b.php": "<?php echo trans('shop.old'), '</spare>';",
        OLD: "{{ price() }} @include('shop.old-row')",
        f"{VIEWS}/shop/spare.blade.php": "@include('shop.cart')",
    }
    result = make_project(SHOP | files).dead()
    assert reasons(result.dead, "template", "function") == {
        "app/a.php::unused": "nothing uses it",
        f"{VIEWS}/shop/legacy.blade.php": "used only by dead code: unused",
        OLD: f"used only by dead code: {VIEWS}/shop/legacy.blade.php",
        f"{VIEWS}/shop/spare.blade.php": "nothing renders it",
    }
    assert {each.path for each in result.files} == files.keys() - {"app/a.php", "app/b.php"}


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        ("app/a.php", "<?php view($request->page);", "app/a.php:1 renders a template whose name is computed"),
        ("app/a.php", "<?php Widget::add('shop.old-row');", "named in app/a.php:1"),
        ("app/a.php", '<?php Widget::add("shop.old-{$kind}");', "named in app/a.php:1"),
        ("app/a.php", "<?php Widget::add($folder . '.old-row');", "named in app/a.php:1"),
        ("app/a.php", "<?php scandir(resource_path('views/shop'));", "named in app/a.php:1"),
        ("menu.yaml", "title: Rows\npart: old-row", "named in menu.yaml:2"),
        ("app/a.php", "<?php class OldRow {} new OldRow;", "may pair it with OldRow"),
        (f"{VIEWS}/errors/404.blade.php", "@include('shop.old-row')", "errors/404.blade.php"),
        ("codeintel.toml", "[dead]\nlibrary = true", "other projects"),
    ],
)
def test_a_template_that_something_may_mean_is_uncertain(make_project, path, text, reason):
    result = make_project(SHOP | {OLD: "", path: text}).dead()
    assert not reasons(result.dead, "template")
    assert not result.files
    assert reason in reasons(result.uncertain, "template")[OLD]


@pytest.mark.parametrize("name", ["shop/500", "vendor/mail/old", "billing/receipt", "extra/receipt"])
def test_a_library_may_render_a_template(make_project, name):
    files = {f"{VIEWS}/{name}.blade.php": "", f"{VIEWS}/billing/ours.blade.php": ""}
    result = make_project(SHOP | files | {"app/a.php": "<?php view('billing.ours');"}).dead()
    assert not result.dead
    assert set(reasons(result.uncertain, "template")) == {f"{VIEWS}/{name}.blade.php"}


def test_a_template_in_a_string_is_no_file_to_delete(make_project):
    result = make_project("""
        # file: shop/templates/cart.html
        Cart
        # file: shop/views.py
        from django.template import Template, loader
        print(loader.get_template("cart.html"), Template("{% if name %}{{ name|upper }}{% endif %}"))
    """).dead()
    assert not result.dead + result.uncertain


def test_the_settings_can_make_a_template_an_entry_point(make_project):
    result = make_project(SHOP | {OLD: "", "codeintel.toml": '[dead]\nentry_points = ["old-*"]'}).dead()
    assert not reasons(result.dead + result.uncertain, "template")


SERVED = r"""
# file: composer.json
{"type": "project", "require": {"laravel/framework": "^12"}}
# file: routes/web.php
<?php Route::get('linked', 'App\Pages@linked');
Route::get('forgotten', 'App\Pages@forgotten');
Route::get('old', 'App\Pages@linked');
# file: app/Pages.php
<?php namespace App;
use Illuminate\Support\Facades\DB;
class Pages {
    function linked() { return [url('/linked'), config('shop.name'), DB::table('books')->pluck('title')]; }
    function forgotten() { DB::table('books')->update(['views' => 1]); }
}
# file: app/old.php
<?php function former_link() { return [url('/old'), env('OLD')]; }
# file: config/shop.php
<?php return ['name' => env('NAME'), 'motto' => 'x'];
# file: database/migrations/1_books.php
<?php Schema::create('books', function ($table) { $table->string('title'); $table->integer('views'); });
"""


def test_what_the_outside_world_may_use_is_uncertain(make_project):
    result = make_project(SERVED).dead()
    assert [each.id for each in result.dead] == ["app/old.php::former_link"]
    assert {each.id: (each.why, each.reason.partition(",")[0]) for each in result.uncertain} == {
        "route:GET /forgotten": ("outside", "nothing here requests it"),
        "route:GET /old": ("outside", "only dead code requests it"),
        "column:books.views": ("outside", "nothing here reads it"),
        "setting:shop.motto": ("outside", "nothing here reads it"),
        "env:OLD": ("outside", "only dead code reads it"),
    }


def test_a_route_in_dead_code_keeps_nothing_alive(make_project):
    result = make_project("""
        # file: app.py
        from flask import Flask
        app = Flask(__name__)
        def _ping(): ...
        def _mount():
            app.add_url_rule("/ping", view_func=_ping)
    """).dead()
    assert {each.name for each in result.dead} == {"_ping", "_mount"}


def test_a_column_is_read_where_its_field_is(make_project):
    result = make_project("""
        # file: shop/models.py
        from django.db import models
        class Book(models.Model):
            title = models.TextField()
            notes = models.TextField()
        print(Book().title)
    """).dead()
    unread = set(reasons(result.uncertain, "column"))
    assert "column:shop_book.notes" in unread
    assert "column:shop_book.title" not in unread


FILES = """
    # file: main.py
    import _effects
    from _partly import used
    used()
    # file: _partly.py
    def used(): ...
    def _unused(): ...
    # file: _effects.py
    def _unused(): ...
    # file: _script.py
    def _unused(): ...
    print("hello")
    # file: _old.py
    from _older import helper
    def _unused(): helper()
    # file: _older.py
    def helper(): ...
    # file: pkg/__init__.py
    def _unused(): ...
"""


def test_a_file_is_dead_if_nothing_else_in_it_matters(make_project):
    project = make_project(FILES)
    result = project.dead()
    assert [each.path for each in result.files] == ["_old.py", "_older.py"]
    assert {"_old.py::_unused", "_older.py::helper"} < {each.id for each in result.dead}
    assert [each.path for each in project.dead("_old.py").files] == ["_old.py"]
    (project.root / "baseline.json").write_text(json.dumps({"dead": [{"id": "_old.py::_unused"}]}))
    assert [each.path for each in project.dead(baseline="baseline.json").files] == ["_older.py"]
