import json
from dataclasses import dataclass
from datetime import date
from pathlib import PureWindowsPath

import pytest

from codeintel.serialize import to_json


@dataclass
class Row:
    text: str
    _hidden: int = 0


@pytest.mark.parametrize("text", ["plain", "中文 é", "\x1b[2J\x9b2J", "not UTF-8: \udcff"])
def test_any_text_survives_and_none_can_drive_a_terminal(text):
    encoded = to_json({"rows": [Row(text)], "day": date(2026, 5, 2), "paths": {PureWindowsPath("a\\b")}})
    assert json.loads(encoded) == {
        "schema": 1,
        "rows": [{"text": text}],
        "day": "2026-05-02",
        "paths": ["a/b"],
    }
    assert encoded.isprintable()
