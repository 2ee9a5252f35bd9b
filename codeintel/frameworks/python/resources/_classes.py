"""What several descriptions ask about a class."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined


def written_bases(definition: Defined) -> str:
    """The source between the brackets after its name."""
    found = re.search(r"\bclass\s+\w+\(([^)]*)\)", definition.file.text(definition.syntax)[:2000])
    return found[1] if found and definition.facts.bases else ""
