"""Django's templates, the views that render them, and their filters and tags."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.frameworks.python.resources import jinja
from codeintel.frameworks.python.resources._templates import NAMING, returned_entries
from codeintel.resources.findings import Finding
from codeintel.resources.routes.rules import VERBS
from codeintel.resources.rules import Calls, Classes, Description, Files, Reads
from codeintel.resources.templates.findings import Given, Provided
from codeintel.resources.templates.rules import Provides, Renders, Template, given

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile
    from codeintel.resources.templates.outline import Outline

_SUFFIXES = {
    "List": "list",
    "Detail": "detail",
    "Create": "form",
    "Update": "form",
    "Delete": "confirm_delete",
}
# The views of django.contrib.auth, whose templates an application mostly replaces.
_ACCOUNTS = {
    "Login": "login",
    "Logout": "logged_out",
    "PasswordChange": "password_change_form",
    "PasswordChangeDone": "password_change_done",
    "PasswordReset": "password_reset_form",
    "PasswordResetDone": "password_reset_done",
    "PasswordResetConfirm": "password_reset_confirm",
    "PasswordResetComplete": "password_reset_complete",
}
_KINDS = {
    "filter": "filter",
    "tag": "tag",
    "simple_tag": "tag",
    "simple_block_tag": "tag",
    "inclusion_tag": "tag",
}
_LIBRARY = "django.template.*Library.*"
_WITH_REQUEST = Renders(NAMING, "1 template_name template", "2 context")
_ALONE = Renders(NAMING, "0 template_name template_name_list template", "1 context")


def _read(file: SourceFile) -> Outline:
    from codeintel.frameworks.python.resources._template_reader import read_django

    return read_django(file.content)


def _by_default(views: list[str], node: int, line: int, path: str) -> Iterator[Finding]:
    for view, name in _ACCOUNTS.items():
        if any(f"django.contrib.auth.views.{view}View" == each.removesuffix(".as_view") for each in views):
            yield NAMING.of(node, line, f"registration/{name}.html", path, optional=True)


def _as_view(call: Expression) -> Iterator[Finding]:
    if call.argument("template_name"):
        return Renders(NAMING, "template_name")(call)
    is_ours = call.receiver and call.receiver.symbols()
    return _by_default([] if is_ours else call.library(), *call.place, call.file.path)


def _view(class_: Defined) -> Iterator[Finding]:
    """Its routes lead to the class, or to the methods that it has for their verbs."""

    def values(name: str) -> list[Expression]:
        return [value for member in class_.member(name) for value in member.values() or member.results()]

    names = [*values("template_name"), *values("get_template_names")]
    models = [each for value in values("model") or values("queryset") for each in value.types()]
    suffixes = [
        end
        for name, end in _SUFFIXES.items()
        for base in class_.library_bases()
        if base.endswith(f".{name}View")
    ]
    variables = {
        "object",
        "object_list",
        *(value.constant() or "" for value in values("context_object_name")),
    }
    for user in [class_, *(each for each in class_.own_members() if each.name in VERBS.split())]:
        place = user.node, user.line
        for value in names:
            yield from NAMING.each(value, *place)
        yield from _by_default([] if names else list(class_.library_bases()), *place, class_.file.path)
        for model in models if not names else ():
            app = re.sub(r"/models(/.*|\.py)$", "", model.file.path).rpartition("/")[2]
            for suffix in suffixes:
                yield NAMING.of(*place, f"{app}/{model.name.lower()}_{suffix}.html", class_.file.path)
        yield Given(*place, "view", (class_.node,))
        yield from (Given(*place, name, (model.node,)) for name in sorted(variables) for model in models)
        yield from given((("form", each) for each in values("form_class")), *place)
        yield from given(returned_entries(class_.member("get_context_data")), *place)


def _registers(use: Expression) -> Iterator[Finding]:
    if use.name == "inclusion_tag":
        yield from _ALONE.but(name="0 filename", context="")(use)
        yield from given(returned_entries([use.owner]), *use.place)
    if use.is_decorator() or use.parts():
        yield from Provides(_KINDS[use.name], in_library=True)(use)


def _library(file: SourceFile) -> Iterator[Provided]:
    stem = file.path.rpartition("/templatetags/")[2].removesuffix(".py").replace("/", ".")
    yield Provided(file.module, 1, f"library {stem}", file.module)


def _context_processors(file: SourceFile) -> Iterator[Provided]:
    for function in file.definitions[0].own_members():
        names = filter(None, (name for name, _ in returned_entries([function])))
        yield from (
            Provided(function.node, function.line, f"function {name}", function.node) for name in names
        )


DESCRIPTION = Description(
    (
        Files("**/templates/** !*.py !*.sql !*.jinja* !*.j2", Template("python", _read, NAMING)),
        Calls(
            "render TemplateResponse", _WITH_REQUEST, of="django.shortcuts.render django.*.TemplateResponse"
        ),
        Calls(
            "render render_to_string get_template select_template SimpleTemplateResponse",
            _ALONE,
            of="django.*.render_to_string django.*.*_template django.*.SimpleTemplateResponse",
        ),
        Calls("as_view", _as_view, mentions="template_name django.contrib.auth"),
        Classes("django.*View django.*Mixin", _view),
        Calls(" ".join(_KINDS), _registers, of=_LIBRARY, mentions="register Library"),
        Reads(" ".join(_KINDS), _registers, of=_LIBRARY, mentions="register Library"),
        Files("**/templatetags/**/*.py", _library),
        Files("*context_processors.py", _context_processors),
        *jinja.RULES,  # for its other engine
    ),
    imports="django",
)
