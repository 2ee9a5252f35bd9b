"""Laravel: Blade, Eloquent, facades, and the files that it loads."""

import pytest

from codeintel.indexing.extraction import extract
from codeintel.languages.php.templates import embedded_code

LARAVEL = '{"type": "project", "require": {"laravel/framework": "^12"}}'
PAGE_TEST = "<?php class PageTest extends Base { function test_page() { $this->get('/'); } }"


def dead_beside(make_project, template):
    helpers = (
        "<?php namespace { function price() {} } namespace Shop { class Tax { static function rate() {} } }"
    )
    files = {"composer.json": LARAVEL, "app/helpers.php": helpers, "resources/views/a.blade.php": template}
    assert extract("a.blade.php", template.encode()).problem is None
    return {each.name for each in make_project(files).dead().dead}


@pytest.mark.parametrize(
    "template",
    [
        "é {{ price() }}",
        "{!! price(); !!}",
        "{{ $a // why }} {{ price() }}",
        "@if ($a == ')')@elseif(price())\n@endif",
        "@forelse(price() as $k => $v) @empty @endforelse",
        "@for($i = 0; $i < price(); $i++) @endfor",
        "@php $a = price() @endphp",
        "@php($a = price())",
        "@class(['a' => price(),\n])",
        "<?php if ($a): ?> <?= price() ?> <?php endif ?>",
        '<x-tag a="b" ::c="d ? e" :total="price()" />',
        '<livewire:tag title="{{ price() }}" />',
        '<?xml version="1.0"?><style>@media (min-width: 3px) {}</style>{{ price() }}',
    ],
)
def test_a_call_in_a_template_is_a_use(make_project, template):
    assert dead_beside(make_project, template) == {"Tax"}
    code = embedded_code(template.encode())
    assert code.index(b"price") == template.encode().index(b"price")


@pytest.mark.parametrize(
    "template",
    [
        "price()",
        "{{-- {{ price() }} --}}",
        "@{{ price() }}",
        "@@if(price())",
        '<a :b="price()">',
        "@price(1)",
    ],
)
def test_the_rest_of_a_template_is_no_use(make_project, template):
    assert "price" in dead_beside(make_project, template)


@pytest.mark.parametrize(
    "template", [r"@use('Shop\Tax'){{ Tax::rate() }}", r"@use('Shop\Tax','T') {{ T::rate() }}"]
)
def test_a_template_imports_classes(make_project, template):
    assert dead_beside(make_project, template) == {"price"}


def test_a_change_reaches_whatever_renders_its_template(make_project):
    project = make_project(
        {
            "app/a.php": """<?php function price() {}
                function cart() { return view('shop.cart', ['row' => 1]); }
                function home() { return view('home', ['part' => 'shop.row']); }""",
            "resources/views/shop/cart.blade.php": "@includeWhen($a, 'shop.row')",
            "resources/views/shop/row.blade.php": "{{ price() }}",
            "resources/views/home.blade.php": "Hello",
        }
    )
    affected = {each.id for each in project.impact("price").affected}
    assert "app/a.php::cart" in affected
    assert "app/a.php::home" not in affected


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("resources/views/errors/404.blade.php", "<p>old</p>"),
        ("routes/api.php", "<?php Route::get('old');"),
        ("config/app.php", "<?php return ['old'];"),
        ("lang/en/auth.php", "<?php return ['old'];"),
        (
            "database/migrations/1.php",
            "<?php return new class extends Migration { function up() { old(); } };",
        ),
        (
            "database/factories/A.php",
            "<?php class AFactory extends Factory { function definition() { old(); } }",
        ),
    ],
)
def test_an_edit_of_what_the_framework_loads_selects_tests(repository, path, text):
    project = repository(
        {"shop/composer.json": LARAVEL, f"shop/{path}": text, "shop/tests/PageTest.php": PAGE_TEST}
    )
    (project.root / "shop" / path).write_text(text.replace("old", "fresh"))
    assert [each.path for each in project.tests(diff="HEAD").tests] == ["shop/tests/PageTest.php"]
    assert project.impact_of_diff().risk.level != "none"


def test_another_project_s_folders_are_not_laravel_s(make_project):
    project = make_project(
        {"composer.json": "{}", "routes/a.php": "<?php f();", "tests/PageTest.php": PAGE_TEST}
    )
    assert not project.tests("routes/a.php").tests


def test_what_a_library_s_base_runs_for_a_missing_member(link):
    link(r"""
        // file: a.php
        <?php
        namespace App;
        class Post extends \Model {
            function scopeLive($query) {}
            function scopePinned($query) {}
            function getFullTitleAttribute() {}
            function author() {}
        }
        class Tag extends \Model { function scopeLive($query) {} }
        class Plain { function handle() {} }
        class Send { use \Dispatchable; function handle() {} }
        function f(Post $post, $unknown) {
            Post::live();                      // calls: Post.scopeLive
            Tag::query()->where(1)->live();    // references: Tag, Tag.scopeLive
            $unknown->pinned();                // calls: Post.scopePinned
            $post->full_title;                 // references: Post.getFullTitleAttribute
            $post->author;                     // references: Post.author
            Send::dispatch(1);                 // calls: Send.handle
            Plain::run();       // calls: nothing
            \Facades\App\Plain::handle();      // calls: Plain.handle
        }
    """)
