"""Each output format is a function of a result: `render` in the module `<report>_<format>`.

`render` gives either lines for a terminal (see `terminal.Line`) or a whole document as one
string, which it has escaped by that format's own rules. JSON needs no renderer. The
formats that annotate code are written once, in `ci`, from `annotate` in `<report>_annotations`;
they need the option `project_root`.
"""

import sys
from collections.abc import Iterable
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import cast

from codeintel_cli.terminal import Line, plain, write_lines


def emit(report: str, result: object, format: str, **options: object) -> None:
    """Print `result` to stdout. `options` go to the renderer."""
    if format == "json":
        from codeintel.serialize import json_pieces

        sys.stdout.flush()
        sys.stdout.buffer.writelines(chain(json_pieces(result), [b"\n"]))
    elif isinstance(rendered := _render(report, result, format, options), str):
        sys.stdout.write(rendered)
        if rendered and not rendered.endswith("\n"):
            sys.stdout.write("\n")
    else:
        write_lines(rendered)


def spell(report: str, result: object, format: str, **options: object) -> str:
    """What `emit` would print to a file."""
    rendered = _render(report, result, format, options)
    return rendered if isinstance(rendered, str) else "".join(plain(line) + "\n" for line in rendered)


def _render(report: str, result: object, format: str, options: dict[str, object]) -> str | Iterable[Line]:
    root = cast(Path, options.pop("project_root", None))
    if format == "json":
        from codeintel.serialize import to_json

        return to_json(result)
    if format in ("github", "gitlab", "sarif"):
        from codeintel_cli.renderers.ci.annotation import prepared

        annotations = import_module(f"{__name__}.{report}_annotations").annotate(result)
        return str(import_module(f"{__name__}.ci.{format}").render(prepared(annotations, root)))
    rendered: str | Iterable[Line] = import_module(f"{__name__}.{report}_{format}").render(result, **options)
    return rendered
