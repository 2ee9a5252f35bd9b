"""Blade's templates, and Laravel's configuration."""

import pytest

VIEWS = ("shop/row", "shop/empty", "components/alert", "components/card/index", "vendor/mail/html/button")


def rendered_by(app, path, text):
    project = app({f"resources/views/{each}.blade.php": "" for each in VIEWS} | {path: text})
    used = project.used_by(path)
    return {each for each in VIEWS if f"resources/views/{each}.blade.php" in used}


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("@extends('shop.row', ['a' => 'shop.empty'])", "shop/row"),
        ("@includeUnless($a == 'shop.empty', 'shop/row')", "shop/row"),
        ("@each('shop.row', $rows, 'row', 'shop.empty')", "shop/row shop/empty"),
        ("@includeFirst(['gone', 'shop.row'])", "shop/row"),
        ("@include('shop.' . $part)", "shop/row shop/empty"),
        ("<x-alert/> <x-card {{ $attributes->merge() }}></x-card>", "components/alert components/card/index"),
        ("<x-mail::button/>", "vendor/mail/html/button"),
        ("{{-- @include('shop.row') <x-alert/> --}} @@include('shop.row') {{ each('shop.row') }}", ""),
    ],
)
def test_a_template_uses_others(app, template, expected):
    assert rendered_by(app, "resources/views/page.blade.php", template) == set(expected.split())


@pytest.mark.parametrize(
    "code",
    [
        "View::make('shop.row');",
        "response()->view('shop.row');",
        "class Text { function markdown() {} } $message->markdown('shop.row');",
        "Mail::send(['text' => 'shop.row'], []);",
        r"use Illuminate\Mail\Mailables\Content; new Content(view: 'shop.row');",
        "function part($name) { return view('shop.' . $name); }\npart('row');",
    ],
)
def test_code_renders_a_template(app, code):
    assert rendered_by(app, "app/a.php", f"<?php {code} $app->make('shop.empty');") == {"shop/row"}


def test_a_tag_leads_to_its_class(app):
    project = app(r"""
# file: app/View/Components/Forms/DatePicker.php
<?php use Illuminate\View\Component;
class DatePicker extends Component { function render() { return view('picker'); } }
# file: resources/views/picker.blade.php
<input>
# file: resources/views/page.blade.php
<x-forms.date-picker/>
""")
    assert "resources/views/page.blade.php" in project.affected("resources/views/picker.blade.php")


CONFIGURED = r"""
# file: bootstrap/app.php
# file: config/mail.php
<?php return [
    'from' => [
        'name' => env('MAIL_NAME', 'Shop'),
        'address' => 'a@example.com',
    ],
];
# file: app/a.php
<?php
function name() { return config('mail.from.name'); }
function whole() { return Config::get('mail.from'); }
function address($app) { return $app['config']['mail.from.address']; }
function maybe() { return config()->get('mail.from.address', ''); }
function home() { return getenv('HOME') ?: $_ENV['USERPROFILE']; }
"""


def test_a_variable_reaches_the_readers_of_its_key(app):
    project = app(CONFIGURED)
    assert project.resources("env") == {"MAIL_NAME", "HOME", "USERPROFILE"}
    assert project.affected("env:MAIL_NAME") == {
        "setting:mail.from.name",
        "app/a.php::name",
        "app/a.php::whole",
    }


def test_removing_a_key_breaks_the_readers_with_no_default(app):
    assert app(CONFIGURED).broken_by("config/mail.php", "'address'", "'email'") == {"app/a.php::address"}


def test_a_computed_key_may_be_any_unless_its_start_is_known(app):
    computed = "function taste() { config('user.' . rand()); }\nfunction any() { config(rand()); }"
    possible = app(CONFIGURED + computed).project.impact("setting:mail.from.name").possible
    assert {each.id for each in possible} == {"app/a.php::any"}
