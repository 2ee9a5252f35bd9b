import json

import pytest

from codeintel_cli.launch import run

FILES = {
    "app/locks.py": """\
from app.paths import resolve


def acquire(path):
    handle = open(resolve(path))
    handle.write("held")
    return handle


class Pool:
    def take(self):
        return acquire("pool")

    def size(self):
        return 3
""",
    "app/paths.py": "def resolve(path):\n    return path.strip()\n",
    "app/jobs.py": "from app.locks import Pool\n\n\ndef work():\n    return Pool().take()\n",
    "tools/report.py": "def report():\n    return 'done'\n",
    "deploy/Dockerfile": "FROM scratch\n",
}


@pytest.fixture
def shop(repository):
    """A small project in git."""
    return repository(FILES)


@pytest.fixture
def lessons(shop, capsys):
    """Run a `lessons` command. Gives its JSON if asked for that, else its stdout, or stderr if it fails."""

    def command(*words, code=0):
        assert run(["-C", str(shop.root), "lessons", *words]) == code
        command.output = capsys.readouterr()
        if code:
            return command.output.err
        return json.loads(command.output.out) if "json" in words else command.output.out

    return command
