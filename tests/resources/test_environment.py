"""Environment variables."""

import pytest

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
const env = process.env;
export const aliased = () => env.REGION;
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
    assert site.resources("env") == {"HOST", "PORT", "PROXY", "REGION", "VITE_API"}
    assert site.users("env:HOST") == {"env.ts::one", "env.ts::two"}


@pytest.mark.parametrize(
    ("path", "source"),
    [
        (
            "a.go",
            """package a
            import "os"
            const name = "ONE"
            func or(key, other string) string { v, _ := os.LookupEnv(key); return v }
            func one() string { return os.Getenv(name) }
            func two() string { return or("TWO", "x") }""",
        ),
        (
            "A.java",
            """class A {
                static final String NAME = "ONE";
                String one() { return System.getenv(NAME); }
                String two() { return System.getenv().getOrDefault("TWO", "x"); }
            }""",
        ),
        ("a.kt", 'fun one() = System.getenv("ONE")\nfun two() = System.getenv()["TWO"] ?: "x"'),
        (
            "A.cs",
            """class A {
                string or(string key) => Environment.GetEnvironmentVariable(key) ?? "x";
                string one() => Environment.GetEnvironmentVariable("ONE");
                string two() => or("TWO");
            }""",
        ),
        ("a.rb", 'def one\n  ENV["ONE"] if ENV.key?("ONE")\nend\ndef two\n  ENV.fetch("TWO") { 1 }\nend'),
        (
            "src/lib.rs",
            """use std::env;
            const NAME: &str = "ONE";
            fn or(key: &str) -> String { env::var(key).unwrap_or_default() }
            fn one() { println!("{:?} {}", std::env::var(NAME), env!("ONE")); }
            fn two() -> String { let name = "TWO"; or(&name) }""",
        ),
        (
            "a.c",
            """#define NAME "ONE"
            static const char *either(int n, const char *key) { return getenv(key); }
            const char *one(void) { return getenv(NAME); }
            const char *two(void) { return either(1, "T" "WO"); }""",
        ),
        ("a.cpp", 'auto one() { return std::getenv("ONE"); }\nauto two() { return qgetenv("TWO"); }'),
        (
            "a.py",
            "import environ\nfrom decouple import config\nenv = environ.Env()\nenv.read_env('path')\n"
            "def one(): return env.bool('ONE', False) or env('ONE')\ndef two(): return config('TWO')",
        ),
    ],
)
def test_each_language_reads_variables(app, path, source):
    program = app({path: source + "\n"})
    assert program.resources("env") == {"ONE", "TWO"}
    for name in ("one", "two"):
        assert [each[-3:] for each in program.users(f"env:{name.upper()}")] == [name]


def test_a_field_of_pydantic_settings_reads_its_variable(app):
    service = app("""
    # file: config.py
    from pydantic import AliasChoices, BaseModel, Field
    from pydantic_settings import BaseSettings, SettingsConfigDict

    class Store(BaseModel):
        port: int = 1

    class Base(BaseSettings):
        model_config = SettingsConfigDict(env_prefix="app_", env_nested_delimiter="__")

    class Settings(Base):
        timeout: int = 1
        token: str = Field(validation_alias=AliasChoices("api_token", "TOKEN"))
        store: Store

    settings = Settings()

    def wait(): return settings.timeout
    def sign(): return settings.token
    """)
    assert service.resources("env") == {"APP_TIMEOUT", "API_TOKEN", "TOKEN", "APP_STORE", "APP_STORE__PORT"}
    assert "config.py::wait" in service.affected("env:APP_TIMEOUT")
    assert "config.py::sign" not in service.affected("env:APP_TIMEOUT")


def test_a_schema_reads_its_keys_and_next_passes_variables_on(app):
    site = app("""
    // file: next.config.ts
    const cloud = process.env.CLOUD_MODE;
    export default { env: { cloud } };
    // file: env.ts
    import { z } from "zod";
    const schema = z.object({ STORE_URL: z.string() }).strict();
    export const env = schema.parse(process.env);
    export const isCloud = () => process.env.cloud;
    """)
    assert site.users("env:STORE_URL") == {"env.ts::env"}
    assert "env.ts::isCloud" in site.affected("env:CLOUD_MODE")


def test_go_tags_and_a_table_that_is_filled_from_the_whole_environment(app):
    server = app("""
    // file: config/parse.go
    package config
    import "os"
    type Flags struct { Port int `json:"port" env:"PORT,required"` }
    func Load() { parse(os.Environ()) }
    // file: config/options.go
    package config
    func LogFile() string { return options["LOG_FILE"] }
    // file: run/run.go
    package run
    import "os"
    func Run(cmd *Cmd) string { cmd.Env = os.Environ(); return methods["POST"] }
    """)
    assert server.resources("env") == {"PORT", "LOG_FILE"}
    assert server.users("env:LOG_FILE") == {"config/options.go::LogFile"}


@pytest.mark.parametrize(
    "value",
    [
        '"one\nc2VjcmV0=\n"',
        "'one\nc2VjcmV0=\n'",
        "one\\\nc2VjcmV0=",
        "-----BEGIN KEY-----\nc2VjcmV0==\n-----END KEY-----",
    ],
)
def test_a_line_of_a_long_value_is_no_variable(app, value):
    assert app({".env.example": f"KEY={value}\nNEXT=1\n", "a.py": ""}).resources("env") == {"KEY", "NEXT"}


def test_a_name_may_have_any_number_of_computed_parts(app):
    shop = app("""
# file: .env.example
SHOP_A_B_C_D_E_URL=
SHOP_A_B_URL=
# file: shop.py
import os
def url(to): return os.getenv(f"SHOP_{to.a}_{to.b}_{to.c}_{to.d}_{to.e}_URL")
""")
    assert shop.users("env:SHOP_A_B_C_D_E_URL") == {"shop.py::url"}
    assert not shop.users("env:SHOP_A_B_URL")
