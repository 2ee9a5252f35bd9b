"""What is wanted from the text of every source file, kept so that only changed files are read again."""

from collections.abc import Iterator
from typing import NamedTuple

from codeintel.analysis.liveness.texts import Texts
from codeintel.analysis.liveness.web import Web
from codeintel.indexing.answers import CachedAnswer


class Skim(NamedTuple):
    digest: str  # of the file as it was indexed
    has_directive: bool  # a `codeintel:` comment
    embedded: str  # the names in code that it holds as text, with spaces between


def skim(web: Web, texts: Texts, cached: CachedAnswer | None) -> dict[str, Skim]:
    """By path."""
    kept = {path: Skim(*row) for path, row in ((cached and cached.read()) or {}).items()}
    skims = dict(_current(web, texts, kept))
    if cached and skims != kept:
        cached.write(skims)
    return skims


def _current(web: Web, texts: Texts, kept: dict[str, Skim]) -> Iterator[tuple[str, Skim]]:
    digests = web.graph.digests()
    for module in web.modules:
        digest, known = digests.get(module.path, b"").hex(), kept.get(module.path)
        if not (digest and known and known.digest == digest):
            rules = web.rules[module.language]
            text = texts.text(module.path)
            names = " ".join(sorted(set(rules.conventions.embedded_names(text))))
            # The file may have changed since it was indexed, and must not be kept under that digest.
            is_indexed = digest == texts.digests[module.path].hex()
            known = Skim(digest if is_indexed else "", "codeintel:" in text, names)
        yield module.path, known
