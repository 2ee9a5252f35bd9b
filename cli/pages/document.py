"""One HTML file that holds its own style, scripts and data, and may load nothing else."""

import hashlib
import html
import json
from base64 import b64encode
from collections.abc import Iterable, Sequence
from importlib.resources import files
from string import Template
from typing import Final

from codeintel_cli.console.terminal import neutralise

_SHARED_SCRIPTS: Final = (
    "dom.js",
    "wording.js",
    "walk.js",
    "widgets.js",
    "search.js",
    "history.js",
    "keys.js",
    "shell.js",
    "chart.js",
)


def document(title: str, data: object, scripts: Sequence[str]) -> str:
    """`scripts` run in order and share one scope. Dataclasses in `data` become objects.

    The result is ASCII, so that a shell which re-encodes what it redirects can't void the policy's hashes.
    """
    style = "".join(map(_asset, ("page.css", "panel.css", "chart.css")))
    theme = _asset("theme.js")  # it comes before the data, so that a large page doesn't flash
    programs = [_asset(name) for name in (*_SHARED_SCRIPTS, *scripts)]
    return Template(_asset("page.html")).substitute(
        title=html.escape(neutralise(title)).encode("ascii", "xmlcharrefreplace").decode(),
        policy=_policy(style, [theme, *programs]),
        style=style,
        theme=theme,
        # Without "<", no text can end the element or open a comment in it.
        data=json.dumps(data, default=fields_of, separators=(",", ":")).replace("<", "\\u003c"),
        scripts="\n".join(f"<script>{program}</script>" for program in programs),
    )


def fields_of(result: object) -> dict[str, object]:
    return {name: value for name, value in vars(result).items() if not name.startswith("_")}


def _asset(name: str) -> str:
    text = files(__package__).joinpath("assets", name).read_text("utf-8")
    return text.encode("ascii", "backslashreplace").decode()  # JavaScript reads these escapes


def _policy(style: str, programs: Iterable[str]) -> str:
    return "; ".join(
        [
            "default-src 'none'",
            f"script-src {' '.join(map(_hash, programs))}",
            f"style-src {_hash(style)}",
            "img-src data:",
            "base-uri 'none'",
            "form-action 'none'",
            "require-trusted-types-for 'script'",
        ]
    )


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
