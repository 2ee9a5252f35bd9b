"""Windows, and systems with an old SQLite."""

import io
import sqlite3
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

from codeintel import CodeIntelError
from codeintel_cli.launch import run
from codeintel_graphstore.database import database_uri

FILES = {"app.py": "def f(): ...\n", "test_app.py": "from app import f\ndef test_f(): f()\n"}


@pytest.mark.parametrize(
    ("path", "uri"),
    [(r"\\host\share\a b.db", "file:////host/share/a%20b.db"), (r"C:\a#.db", "file:///C:/a%23.db")],
)
def test_sqlite_accepts_the_uri_of_a_windows_path(path, uri):
    found = database_uri(PureWindowsPath(path), "memory")
    assert found == f"{uri}?mode=memory"
    with closing(sqlite3.connect(found, uri=True)) as connection:
        assert connection.execute("SELECT 1").fetchall() == [(1,)]


def test_a_runner_s_arguments_never_end_in_a_carriage_return(make_project, monkeypatch):
    root, printed = make_project(FILES).root, io.BytesIO()
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(printed, newline="\r\n", write_through=True))
    assert run(["-C", str(root), "tests", "f", "--format", "args"]) == 0
    assert b"test_app.py" in printed.getvalue() and b"\r" not in printed.getvalue()


def test_too_old_a_sqlite_is_refused_with_the_version_needed(make_project, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 31, 1))
    with pytest.raises(CodeIntelError, match=r"needs SQLite 3\.32"):
        make_project(FILES).impact("f")
