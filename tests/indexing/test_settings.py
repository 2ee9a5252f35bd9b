import random
from dataclasses import dataclass, field
from typing import Literal

import pytest

from codeintel.model.settings import Settings, SettingsError


@dataclass(frozen=True)
class Space:
    path: str


@dataclass(frozen=True)
class Feature:
    entry_points: tuple[str, ...] = ()
    share: float = 0.5
    level: Literal["low", "high"] = "low"
    limit: int | None = None
    spaces: list[Space] = field(default_factory=list)
    ages: dict[str, int] = field(default_factory=dict)


FULL = """
exclude = ["vendor/"]
[dead]
entry-points = ["main"]
share = 1
level = "high"
limit = 3
spaces = [{ path = "a" }]
ages = { pitfall = 9 }
"""


def test_a_feature_fills_its_own_dataclass():
    settings = Settings.from_text(FULL)
    assert settings.index.exclude == ("vendor/",)
    assert settings.section("dead", Feature) == Feature(
        ("main",), 1.0, "high", 3, [Space("a")], {"pitfall": 9}
    )
    assert settings.section("check", Feature) == Feature()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exlude = []", "did you mean `exclude`"),
        ("[lesons]", "did you mean `lessons`"),
        ("[dead]\nentry_point = []", "did you mean `dead.entry_points`"),
        ("zzz = 1", "known: check, dead, exclude"),
        ("exclude = 'vendor'", "`exclude` must be a list"),
        ("workers = true", "`workers` must be a whole number"),
        ("max_file_bytes = 0", "at least 1"),
        ("dead = 1", "`dead` must be a table"),
        ("[dead]\nlevel = 'mid'", "one of 'low', 'high'"),
        ("[dead]\nspaces = [{}]", "in `dead.spaces`.*'path'"),
        ("exclude = [", "not valid TOML"),
        ("a = " + "[" * 10_000, "nested too deeply"),
        ("exclude = []".encode("utf-16"), "save it as UTF-8"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(SettingsError, match=message):
        Settings.from_text(text).section("dead", Feature)


def test_pyproject_holds_settings_unless_codeintel_toml_does_too():
    pyproject = b"\xef\xbb\xbf[tool.codeintel]\r\nworkers = 3\r\n"
    assert Settings.from_text(b"", pyproject).index.workers == 3
    assert Settings.from_text(None, b"not [ toml, and not ours").index.workers == 0
    with pytest.raises(SettingsError, match="keep one"):
        Settings.from_text("workers = 2", pyproject)


def test_mangled_settings_load_or_are_refused():
    rng = random.Random(0)
    outcomes = set()
    for _ in range(500):
        at = rng.randrange(len(FULL))
        text = (
            FULL[:at] + rng.choice(["", "[", "]", '"', "=", "\0", "1", "{}", "\n", ".", "é"]) + FULL[at + 1 :]
        )
        try:
            outcomes.add(type(Settings.from_text(text).section("dead", Feature)))
        except SettingsError:
            outcomes.add(SettingsError)
    assert outcomes == {Feature, SettingsError}
