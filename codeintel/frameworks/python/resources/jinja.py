"""Jinja's templates, rendered through an environment or by Flask, Starlette or aiohttp."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.frameworks.python.resources._templates import IN_STRINGS, NAMING, returned_entries
from codeintel.resources.findings import Finding
from codeintel.resources.forms import Shape
from codeintel.resources.rules import Calls, Description, Files, Reads
from codeintel.resources.templates.findings import Provided
from codeintel.resources.templates.rules import Provides, Renders, Template, provided

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile
    from codeintel.resources.templates.outline import Outline

_NAMING = NAMING.but(guesses="jinja2/{name} {name}")
_KINDS = {"filter": "filter", "test": "test", "global": "function"}
_REGISTERING = r"(?:add_)?(?:app_)?template_(?:filter|test|global)\b"


def _read(file: SourceFile) -> Outline:
    from codeintel.frameworks.python.resources._template_reader import read_jinja

    return read_jinja(file.content)


def _response(call: Expression) -> Iterator[Finding]:
    """Starlette takes the request first, or not at all."""
    first = call.argument(0)
    at = int(first is not None and "req" in first.name)
    return Renders(_NAMING, f"{at} name", f"{at + 1} context")(call)


def _registers(use: Expression) -> Iterator[Provided]:
    return Provides(_KINDS[use.name.rpartition("_")[2]])(use)


def _table(table: Expression) -> Iterator[Provided]:
    """`environment.filters["name"] = function`, or the same by `update`."""
    kind, outer = _KINDS[table.name[:-1]], table.outer()
    if outer and outer.name == "update":
        updates = [outer.rest(-1), *outer.positional()]
        yield from provided(kind, (entry for each in updates for entry in each.entries()))
    elif outer and outer.shape == Shape.INDEX and (set_ := next(outer.around(), None)):
        values = set_.parts() if set_.shape == Shape.ASSIGNMENT else ()
        yield from provided(
            kind, ((key.constant(), value) for _, key in outer.parts() for _, value in values)
        )


def _processor(decorator: Expression) -> Iterator[Provided]:
    return provided("function", returned_entries([decorator.owner]))


_TEMPLATE = Template("python", _read, _NAMING)
RULES = (
    Files("**/jinja2/** *.jinja *.jinja2 *.j2 !*.py", _TEMPLATE),
    Calls(
        "render_template stream_template",
        Renders(_NAMING, "0 template_name_or_list", keywords=True),
        of="flask.* quart.*",
    ),
    Calls(
        "get_template select_template get_or_select_template get_template_attribute",
        Renders(_NAMING),
        of="*jinja* *Jinja* flask.*",
        receiver=r"(?i)(jinja\w*|env(ironment)?)$",
    ),
    Calls("template", Renders(_NAMING), of="aiohttp_jinja2.*", mentions="aiohttp_jinja2"),
    Calls("TemplateResponse", _response, receiver="(?i)templates$|jinja", of="*Jinja2Templates.*"),
    Calls(_REGISTERING, _registers, mentions="template_"),
    Reads(
        "filters tests globals",
        _table,
        of="*jinja* *Jinja*",
        receiver=r"(?i)jinja|env(ironment)?$",
        mentions="jinja Jinja env.",
    ),
    Reads("context_processor app_context_processor", _processor, receiver="."),
    *IN_STRINGS,
)
DESCRIPTION = Description(
    (Files("**/templates/** **/template/** **/views/** !*.py !*.sql", _TEMPLATE), *RULES),
    imports="jinja2 flask quart fastapi.templating starlette.templating aiohttp_jinja2",
    unless="/templatetags/__init__.py",  # those folders are then Django's
)
