"""Prose is no change, unless a program reads it."""

import pytest

DOC = '"""Old words."""'
SCRIPT = '# /// script\n# dependencies = ["Old"]\n# ///\nprint(1)\n'


@pytest.mark.parametrize(
    ("files", "matters"),
    [
        ({"m.py": f"{DOC}\nfrom docopt import docopt\ndocopt(__doc__)\n"}, True),
        ({"m.py": f"def f():\n    {DOC}\nprint(f.__doc__)\n"}, True),
        ({"m.py": f"class A:\n    {DOC}\n    def help(self): return self.__doc__\nA().help()\n"}, True),
        ({"m.py": f"import click\n@click.command()\ndef f():\n    {DOC}\n"}, True),
        ({"m.py": f"import typer\ndef f():\n    {DOC}\ntyper.run(f)\n"}, True),
        ({"m.py": f"{DOC}\n", "use.py": "import m\nprint(m.__doc__)\n"}, True),
        ({"m.py": f"def f():\n    {DOC}\n", "use.py": "from m import f\nprint(inspect.getdoc(f))\n"}, True),
        ({"m.py": SCRIPT}, True),
        ({"m.py": SCRIPT.replace("Old", "a") + "# Old\n"}, False),
        ({"m.py": f"def f():\n    {DOC}\nprint(__doc__)\n"}, False),
        ({"m.py": f"{DOC}\ndef f(): ...\nprint(f.__doc__)\n"}, False),
        ({"m.py": f"def f():\n    {DOC}\n", "use.py": "import m\nprint(m.__doc__)\n"}, False),
    ],
)
def test_editing_a_docstring_or_comment(after_edit, files, matters):
    assert (after_edit(files, {"m.py": ("Old", "New")}).risk.level != "none") == matters


@pytest.mark.parametrize(
    ("files", "matters"),
    [
        ({"setup.py": 'text = open("README.md").read()\n'}, True),
        ({"pyproject.toml": '[project]\nreadme = "README.md"\n'}, True),
        ({"Dockerfile": "COPY README.md .\n"}, True),
        ({"src/lib.rs": 'const A: &str = include_str!("../README.md");\n'}, True),
        ({"app.py": '# See "README.md".\n', "CHANGES.md": "README.md\n"}, False),
        ({"lib/setup.py": 'open("README.md")\n', "lib/README.md": "Other\n"}, False),
    ],
)
def test_deleting_the_readme(after_edit, files, matters):
    report = after_edit(files | {"README.md": "Words\n"}, {"README.md": None})
    assert (report.risk.level != "none") == matters
