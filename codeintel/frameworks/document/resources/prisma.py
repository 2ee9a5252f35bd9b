"""Prisma's schema."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.languages.words import words
from codeintel.resources.data.findings import Field, Model
from codeintel.resources.findings import Finding
from codeintel.resources.rules import Description, Files

if TYPE_CHECKING:
    from codeintel.resources.files import SourceFile

_BLOCK = r"(?ms)^[ \t]*(model|view|enum|type)\s+(\w+)\s*\{(.*?)^[ \t]*\}"
_FIELD = r"(?m)^[ \t]*(\w+)[ \t]+(\w+)(\[\])?(.*)"
_MAP = r'map\(\s*(?:name:\s*)?"([^"]+)"'
_SCALARS = words("String Boolean Int BigInt Float Decimal DateTime Json Bytes Unsupported")


def _models(file: SourceFile) -> Iterator[Finding]:
    text = re.sub(r'("[^"\n]*")|//.*', lambda found: found[1] or "", file.content)
    blocks = list(re.finditer(_BLOCK, text))
    models = [block[2] for block in blocks if block[1] in ("model", "view")]
    values = {*_SCALARS, *(block[2] for block in blocks)}.difference(models)
    for block in (each for each in blocks if each[2] in models):
        model, body, line = block[2], block[3], text.count("\n", 0, block.start()) + 1
        table = re.search(f"@@{_MAP}", body)
        yield Model(file.module, line, table[1] if table else model, name=model)
        fields = list(re.finditer(_FIELD, body))
        columns = {each[1]: (re.search(f"@{_MAP}", each[4]) or each)[1] for each in fields}
        for field in fields:
            name, kind, is_list, attributes = field.groups()
            column = columns[name]
            # A type from another file is an enum or a model.
            if kind in models or "@relation" in attributes or (is_list and kind not in values):
                key = re.search(r"fields:\s*\[\s*(\w+)", attributes)
                column = columns.get(key[1], "") if key else ""
            at = line + body.count("\n", 0, field.start())
            yield Field(file.module, at, model, name, column, related="" if kind in values else kind)


DESCRIPTION = Description((Files("*.prisma", _models),), files=".prisma")
