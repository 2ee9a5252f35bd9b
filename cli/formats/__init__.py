"""Printing a result. JSON is the result itself; every other format prints the document of its view.

A format is imported only when it is asked for.
"""

import sys
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from codeintel_cli.console.terminal import plain, warn, write_lines
from codeintel_cli.formats.text import lines
from codeintel_cli.views.document import Annotation, Annotations, Drawing, Layout, Result, View


def emit(view: View[Result], result: Result, format: str, brief: bool = True, root: Path = Path()) -> None:
    """Print the result to stdout and its warnings to stderr. Annotations need the project's `root`."""
    for warning in getattr(result, "warnings", ()):
        warn(warning)
    if format == "json":
        from codeintel.model.serialize import json_pieces

        sys.stdout.flush()
        sys.stdout.buffer.writelines(chain(json_pieces(result), [b"\n"]))
    elif format == "text":
        write_lines(lines(view(result, Layout(brief))))
    else:
        write(render(view, result, format, brief, root))


def write(text: str) -> None:
    """Print what a format has escaped already. As bytes, since `$(...)` would keep the CR of Windows."""
    ending = "\n" if text and not text.endswith("\n") else ""
    sys.stdout.flush()
    sys.stdout.buffer.write((text + ending).encode(errors="backslashreplace"))


def render(view: View[Result], result: Result, format: str, brief: bool = True, root: Path = Path()) -> str:
    """What `emit` would print to a file."""
    if format == "json":
        from codeintel.model.serialize import to_json

        return to_json(result)
    document = view(result, Layout(brief, is_page=format == "markdown"))
    if format == "text":
        return "".join(plain(line) + "\n" for line in lines(document))
    if format == "markdown":
        from codeintel_cli.formats import markdown

        return markdown.render(document)
    if format in ("dot", "mermaid"):
        from codeintel_cli.formats.diagrams import as_dot, as_mermaid

        drawing = next(part for part in document if isinstance(part, Drawing))
        return {"dot": as_dot, "mermaid": as_mermaid}[format](drawing.make())
    found = chain.from_iterable(part.each for part in document if isinstance(part, Annotations))
    return _for_service(found, format, root)


def _for_service(annotations: Iterable[Annotation], format: str, root: Path) -> str:
    from codeintel_cli.formats import annotation, github, gitlab, sarif

    services = {"github": github.render, "gitlab": gitlab.render, "sarif": sarif.render}
    return services[format](annotation.prepared(annotations, root))
