"""Anchors as text."""

import posixpath
import re
from typing import Final

from codeintel_knowledge.model import KnowledgeError

_MAX_STARS: Final = 8  # codeintel matches no more. Refused here, such a glob costs only its own lesson.
_RESOURCE: Final = r"(route|table|column|env|setting|message):."  # no path, so it is kept as it is written


def clean_anchor(text: str) -> str:
    """The anchor in its plain form. One that points outside the repository is refused."""
    if re.match(_RESOURCE, text.strip()) and text.isprintable() and text.count("*") <= _MAX_STARS:
        return text.strip()
    path, separator, name = text.strip().replace("\\", "/").partition("::")
    tidy = posixpath.normpath(path)
    if re.match(r"/|~/|[A-Za-z]:/|\.\.(/|$)", tidy):
        raise KnowledgeError(f"the anchor `{text}` points outside the repository; write it from the root")
    if not path or (separator and not name) or not text.isprintable():
        raise KnowledgeError(f"`{text}` is not an anchor: name a symbol, a file, a folder or a glob")
    if len(re.findall(r"\*+", path)) > _MAX_STARS:
        raise KnowledgeError(f"the glob `{text}` has stars in more than {_MAX_STARS} places; use fewer")
    return tidy + ("/" if path.endswith("/") and not name else "") + separator + name


def mentions(text: str) -> list[str]:
    """The backticked words that could name a symbol, a file or a resource."""
    names = (span.removesuffix("()").removeprefix("./") for span in re.findall(r"`([^`\n]+)`", text))
    shape = r"(?!.*\.\.)\.?[^\W\d][\w$./:-]{1,200}|(route:)?[A-Z]{3,7} /\S{0,200}"
    return list(dict.fromkeys(name for name in names if re.fullmatch(shape, name)))
