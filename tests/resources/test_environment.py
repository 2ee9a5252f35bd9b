"""Environment variables."""

PYTHON = """
# file: .env.example
# The store.
export STORE_URL=postgres://user:hunter2@db
UNREAD=
# file: config.py
import os
from os import environ, getenv

def number(name, default):
    return int(os.environ.get(name, default))

STORE = os.environ["STORE_URL"]
WIDTH = number("WIDTH", 1)
HEIGHT = number("HEIGHT", 1)

def shard(region):
    return getenv(f"SHARD_{region.upper()}")

def first_shard():
    return environ.get("SHARD_EU")

def serve(environ):
    everything = os.environ.copy()
    return environ["PATH_INFO"], everything
# file: test_config.py
import os
from unittest.mock import patch
import config

def test_width():
    assert config.WIDTH

def test_height():
    assert config.HEIGHT

def test_shards(monkeypatch):
    monkeypatch.setenv("SHARD_EU", "1")

@patch.dict(os.environ, {"STORE_URL": "x"})
def test_store(): ...
"""

SCRIPT = """
// file: env.ts
export function one() {
  const { HOST, PORT: port = "80", ...rest } = process.env;
  return HOST + port;
}
export const two = () => process.env.HOST ?? process.env["PROXY"];
export const three = () => import.meta.env.VITE_API;
export const other = (config) => config.env.NAME;
export const asks = () => process.env.hasOwnProperty("x");
"""


def test_python_variables_belong_to_the_code_that_names_them(app):
    site = app(PYTHON)
    assert site.resources("env") == {"STORE_URL", "UNREAD", "WIDTH", "HEIGHT", "SHARD_EU"}
    assert site.users("env:WIDTH") == {"config.py::WIDTH"}
    assert site.users("STORE_URL") == {"config.py::STORE", "test_config.py::test_store"}
    assert site.users("env:SHARD_EU") == {
        "config.py::shard",
        "config.py::first_shard",
        "test_config.py::test_shards",
    }


def test_a_value_is_never_stored(app):
    site = app(PYTHON)
    assert site.resources("env")
    stored = [each for each in (site.project.root / ".codeintel").rglob("*") if each.is_file()]
    assert stored and not any(b"hunter2" in each.read_bytes() for each in stored)


def test_script_variables_by_member_index_and_pattern(app):
    site = app(SCRIPT)
    assert site.resources("env") == {"HOST", "PORT", "PROXY", "VITE_API"}
    assert site.users("env:HOST") == {"env.ts::one", "env.ts::two"}
