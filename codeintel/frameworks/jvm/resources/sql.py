"""SQL in strings, for any driver."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.frameworks.jvm.resources import _jpql
from codeintel.resources.findings import Finding
from codeintel.resources.rules import Description, Files

if TYPE_CHECKING:
    from codeintel.resources.files import SourceFile


def _statements(file: SourceFile) -> Iterator[Finding]:
    from codeintel.resources.data.sql_search import in_strings

    return in_strings(file, {each.node for strings in _jpql.queries_in(file) for each in strings})


DESCRIPTION = Description((Files("*.java *.kt *.kts", _statements),))
