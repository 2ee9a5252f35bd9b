"""An import cycle is broken only if it must fail. Python itself is the judge."""

import subprocess
import sys

import pytest
from support.repositories import write_files

FILES = {
    "a.py": "def f(): ...\n",
    "b.py": "from a import f\ndef g(): return f()\n",
    "c.py": "from b import (\n    g,\n)\ndef h(): return g()\n",
}


@pytest.mark.parametrize(
    ("text", "fails"),
    [
        ("from b import g\ndef f(): return g\n", True),
        ("from c import h\ndef f(): return h\n", True),
        ("def f(): return g\nfrom b import g\n", False),
        ("import b\ndef f(): return b\n", False),
        ("def f():\n    from b import g\n    return g\n", False),
        ("try:\n    from b import g\nexcept ImportError:\n    g = None\ndef f(): return g\n", False),
        ("import typing\nif typing.TYPE_CHECKING:\n    from b import g\ndef f(): ...\n", False),
    ],
)
def test_a_new_cycle(after_edit, tmp_path, text, fails):
    write_files(tmp_path / "run", FILES | {"a.py": text})
    runs = (
        subprocess.run([sys.executable, "-c", f"import {m}"], cwd=tmp_path / "run", capture_output=True)
        for m in "abc"
    )
    assert all(run.returncode for run in runs) == fails
    assert [row.path for row in after_edit(FILES, {"a.py": text}).broken] == ["a.py"] * fails
