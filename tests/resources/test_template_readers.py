"""What each template language's reader finds in a text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codeintel.frameworks.csharp.resources._razor_reader import read_razor
from codeintel.frameworks.go.resources._template_reader import read_go
from codeintel.frameworks.jvm.resources._thymeleaf_reader import read_thymeleaf
from codeintel.frameworks.python.resources._template_reader import read_django, read_jinja
from codeintel.resources.findings import HOLE
from codeintel.resources.templates.findings import UnreadableError


def shown(names):
    return {name.replace(HOLE, "*") for name in names}


def reads(outline):
    return {".".join(chain).removeprefix("..").removeprefix("@.") for chain in outline.reads}


def links(outline):
    return shown(f"{method} {path}".strip() for method, path in outline.links)


def test_django_tags_are_read_and_comments_are_not():
    outline = read_django(
        """{% extends "base.html" %}{% load money i18n %}{% load stars from ratings %}
        {# {{ order.hidden }} #}{% comment %}
        {% include "old.html" %}{% endcomment %}{% verbatim %}{{ vue.thing }}{% endverbatim %}
        {% for line in order.lines.all %}{{ line.price|euros:order.rate }}{% endfor %}
        {% with who=order.buyer %}{% stars who.rating as shown %}{% endwith %}
        <a href="{% url 'shop:order' order.pk %}">order.prose</a>"""
    )
    assert outline.includes == {"base.html": 1}
    assert {"library money", "library i18n", "library ratings"} <= outline.functions.keys()
    assert {"filter euros": 4, "tag stars": 5}.items() <= outline.functions.items()
    assert reads(outline) == {
        "order.lines.all",
        "line.price",
        "order.rate",
        "order.buyer",
        "who.rating",
        "order.pk",
    }
    assert set(outline.bindings) == {("line", ("order", "lines", "all")), ("who", ("order", "buyer"))}
    assert outline.route_names == {"shop:order": 6}


@pytest.mark.parametrize(
    ("read", "tag", "names"),
    [
        (read_django, '{% include "icons/"|add:kind|add:".svg" with a="b" only %}', {"icons/*.svg"}),
        (read_django, '{% extends parent|default:"base.html" %}', {"*", "base.html"}),
        (read_django, '{% include "rows.html#one" %}', {"rows.html"}),
        (read_jinja, '{% include "icons/" ~ item.kind ~ ".svg" %}', {"icons/*.svg"}),
        (read_jinja, '{%- extends "a.html" if x == "y" else "b.html" -%}', {"a.html", "b.html"}),
        (read_jinja, '{% from "forms.html" import field with context %}', {"forms.html"}),
    ],
)
def test_an_included_name_may_be_computed(read, tag, names):
    assert shown(read(tag).includes) == names


def test_jinja_is_read_by_its_own_lexer():
    outline = read_jinja(
        """{% raw %}{{ not.this }}{% endraw %}{{ {"a": "}}"}|dump }}{#
        #}{% set top = shelf.books(3)[0].author %}{% if top is not famous %}{{ top.name }}{% endif %}
        {% include "extra.html" ignore missing %}
        <form method="post" action="/shelves/{{ shelf.id }}/sort?by=x">{{ url_for(".show", id=1) }}"""
    )
    assert {"filter dump": 1, "test famous": 2}.items() <= outline.functions.items()
    assert reads(outline) == {"shelf.books.author", "top", "top.name", "shelf.id", "url_for"}
    assert set(outline.bindings) == {("top", ("shelf", "books", "author"))}
    assert (outline.includes, outline.optional) == ({}, {"extra.html": 3})
    assert outline.links == {("POST", f"/shelves/{HOLE}/sort"): 4}
    assert outline.route_names == {".show": 4}


def test_only_paths_from_the_root_are_links():
    outline = read_django(
        """<a href="https://example.org/a"><a href="//cdn/b"><a href="c"><a href="{{ anything }}">
        <a href="{{ site_root }}/docs/#top"><button hx-delete="/items/{{ id }}"><form action="/find">
        <script>fetch(`/api/items/${id}`, {method: "PUT"}); fetch("/api/users/" + id);</script>"""
    )
    assert links(outline) == {
        "GET /docs/",
        "DELETE /items/*",
        "GET /find",
        "PUT /api/items/*",
        "/api/users/*",
    }


def test_the_dot_of_a_go_template_follows_its_blocks():
    outline = read_go(
        """{{define "list"}}{{/* .Hidden }} */}}{{range $i, $book := .Books -}}
        {{.Title | upper}} {{$.Owner.Name}} {{$book.Year}}{{else}}{{.Empty}}{{end}}
        {{with .Next}}<a href="{{link "/page/%d" .Number}}">{{end}}{{template "footer" .}}{{end}}"""
    )
    assert (set(outline.defines), outline.includes) == ({"list"}, {"footer": 3})
    assert outline.functions == {"function upper": 2, "function link": 3}
    assert reads(outline) == {
        "Books",
        "Books.Title",
        "Owner.Name",
        "book.Year",
        "Empty",
        "Next",
        "Next.Number",
    }
    assert set(outline.bindings) == {("book", (".", "Books"))}
    assert links(outline) == {"GET /page/*"}


def test_thymeleaf_expressions_are_read_and_prototypes_are_not():
    outline = read_thymeleaf(
        """<html th:replace="~{parts/frame :: page(~{::body}, ~{parts/side})}">
        <form th:object="${trip}" th:action="@{/trips/{id}(id=*{id})}" action="/prototype" method="post">
          <input th:field="*{start}"><p th:each="stop, row : *{stops}" th:text="#{label}">trip.prose</p>
        </form><!--/* <p th:text="${trip.hidden}"> */-->
        <p data-th-text="${#dates.format(stop?.arrival, 'a.b')}" th:insert="parts/map :: pin">
        [[${@fares.of(trip)}]]
        <a th:href="@{|/stops/${stop.code}|}" th:title="*{loose}">"""
    )
    assert outline.includes == {"parts/frame": 1, "parts/side": 1, "parts/map": 5}
    assert reads(outline) == {
        *("trip", "trip.id", "trip.start", "trip.stops", "stop.arrival", "fares.of", "stop.code", "?.loose")
    }
    assert set(outline.bindings) == {("stop", ("trip", "stops"))}
    assert links(outline) == {"POST /trips/*", "GET /stops/*"}


def test_razor_tells_code_from_markup():
    outline = read_razor(
        """@model Shop.Cart
        @inject IPrices Prices
        @{ Layout = "_Plain"; var text = "<b> { Fake.Call()"; }
        <p>Write to sales@example.com. It's Prose.Only @* @Model.Hidden *@ @@Handle.Name</p>
        @foreach (var line in Model.Lines)
        {
            <div><div>Prose.Inside { @line.Item?.Name.</div><br>@Prices.Of(line).Net</div>
            Audit.Log($"{line.Count} left");
            @:Prose.Line @(line.Tax * 2)
        }
        @if (Model.IsEmpty) { <input asp-for="Coupon.Code"> } else { Audit.Skip(); }
        <partial name="_Total" /><a asp-controller="Cart" asp-action="Pay" href="~/help/@Model.Id">"""
    )
    assert {each for each in reads(outline) if "." in each} == {
        *(
            "Shop.Cart",
            "Model.Lines",
            "line.Item.Name",
            "Prices.Of.Net",
            "Audit.Log",
            "line.Count",
            "line.Tax",
        ),
        *("Model.IsEmpty", "Model.Coupon.Code", "Audit.Skip", "Model.Id"),
    }
    assert set(outline.types) == {("Model", "Cart"), ("Prices", "IPrices")}
    assert ("line", ("@", "Model", "Lines")) in outline.bindings
    assert outline.includes == {"_Plain": 3, "_Total": 12}
    assert outline.actions == {("Cart", "Pay"): 12}
    assert links(outline) == {"GET /help/*"}


def test_a_blazor_component_has_routes_components_and_code():
    outline = read_razor(
        """@page "/orders/{Id:int}"
        @layout Wide
        <OrderCard Order="order" OnPay="() => Till.Charge(order)" @onclick="Refresh"
            Title="Some Prose.Here" />
        @code {
            List<Order>? order;
        }"""
    )
    assert outline.routes == {"/orders/{Id:int}": 1}
    assert outline.includes == {"<Wide>": 2, "<OrderCard>": 3}
    assert {"OrderCard.OnPay", "Till.Charge", "Refresh"} <= reads(outline)
    assert "Prose.Here" not in reads(outline)
    assert ("order", "Order") in outline.types


@pytest.mark.parametrize(
    ("read", "text"), [(read_jinja, "{{ a) }}"), (read_go, "{{end}}"), (read_razor, "@if (a) { <p>")]
)
def test_a_broken_template_is_not_half_read(read, text):
    with pytest.raises(UnreadableError):
        read(text)


PIECES = """{{ }} {% %} {# @ @{ @( @if @code { } ( ) [ ] < > </p> <p <![ /> " ' . $ * | := = a in for end else
    include url load from th:each=" ${ *{ ~{ __ range define @: @model @page""".split()  # noqa: SIM905


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, " ", " ", "\n"]), max_size=20).map("".join))
def test_any_text_is_read_or_refused(text):
    for read in (read_django, read_jinja, read_go, read_thymeleaf, read_razor):
        try:
            outline = read(text)
        except UnreadableError:
            continue
        assert all(0 < line <= text.count("\n") + 1 for line in outline.reads.values())
