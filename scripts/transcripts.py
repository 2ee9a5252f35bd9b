"""Run the examples in the manual, and compare what they print with what the pages show.

    python scripts/transcripts.py [PAGE...]             # print the differences; exit with 1 if there are any
    python scripts/transcripts.py --update [PAGE...]    # write the real output into the pages

A page takes part if it holds the comment `<!-- checked by scripts/transcripts.py -->`. It gets one shell, in
a fresh copy of examples/shop that is set up by the first block of the tutorial. Then, from top to bottom:

- In a `console` block, each `$ command` is run, and the lines under it are its stdout and stderr. A command
  goes on after a backslash, and to the end of a here-document.
- A `diff` block is an edit. Each part starts with `--- PATH`. Its context and its `-` lines must stand in
  that file exactly once. A part with only `+` lines is added to the end of the file, which need not exist.
- A comment `<!-- $ command -->` is run without being shown, and must succeed.

Dates, durations, hashes and lesson ids differ from run to run, so any one matches any other. Where a page
shows the id or hash that a command printed, its later commands and edits may use it, and get the real one.
"""

import argparse
import difflib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TUTORIAL = ROOT / "docs/tutorial.md"
MARK = "<!-- checked by scripts/transcripts.py -->"
SHOWN_HOME = "/home/you"

STEP = re.compile(r"(?ms)^```(?P<kind>console|diff)\n(?P<body>.*?)^```$|^<!-- \$ (?P<hidden>.*?) -->$")
COMMAND = re.compile(r"(?ms)^\$ ([^\n]*<<'(\w+)'[^\n]*\n.*?^\2|.*?(?<!\\))\n(.*?)(?=^\$ |\Z)")
NAME = re.compile(r"(?<![A-Z])[A-Z]{3}-[0-9a-z]{6}(?![0-9a-z])|(?<![0-9A-Za-z])[0-9a-f]{7,}(?![0-9A-Za-z])")
MEASURE = re.compile(r"(?<!\d)20\d\d-\d\d(-\d\d([ T][\d:]{5,8})?)?(?!\d)|\b[\d.]+ ?(m?s|[kM]B)\b")


class Shell:
    """One bash, with a home folder of its own and the programs of the running Python."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.real_names: dict[str, str] = {}
        (home / ".gitconfig").write_text("[user]\nname = you\nemail = you@example.com\n")
        caches = shutil.ignore_patterns("__pycache__", ".*_cache", ".codeintel", ".venv")
        shutil.copytree(ROOT / "examples", home / "codeintel/examples", ignore=caches)
        self.process = subprocess.Popen(
            ["bash"],
            cwd=home / "codeintel",
            env={
                "HOME": str(home),
                "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
                "LC_ALL": "C.UTF-8",
                "GIT_CONFIG_NOSYSTEM": "1",
                "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
                # An edit within the same second could leave a stale .pyc in use.
                "PYTHONDONTWRITEBYTECODE": "1",
            },
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    def run(self, command: str) -> tuple[str, int]:
        """What the command printed, and its exit code, which the next command finds in `$?`."""
        script = f"{{ {self.with_real_names(command)}\n}} </dev/null\n"
        self.process.stdin.write(f"{script}code=$?; printf '\\0%s\\n' $code; (exit $code)\n")
        self.process.stdin.flush()
        printed = ""
        while "\0" not in printed:
            if not (line := self.process.stdout.readline()):
                raise RuntimeError(f"`{command}` ended the shell:\n{printed}")
            printed += line
        printed, _, code = printed.partition("\0")
        return printed, int(code)

    def output(self, command: str, shown: str) -> str:
        """What the page should show under the command: `shown` itself, if that is still right."""
        lines = self.run(command)[0].replace(str(self.home), SHOWN_HOME).splitlines()
        printed = "".join(f"{line.rstrip()}\n" for line in lines)
        if _masked(printed) == _masked(shown):
            self.real_names.update(zip(NAME.findall(shown), NAME.findall(printed), strict=True))
            return shown
        shown_names = {real: name for name, real in self.real_names.items()}
        return NAME.sub(lambda name: shown_names.get(name[0], name[0]), printed)

    def edit(self, diff: str) -> None:
        folder = Path(self.run("pwd")[0].strip())
        for part in re.split(r"(?m)^--- ", self.with_real_names(diff))[1:]:
            path, *lines = part.splitlines()
            old = "".join(f"{line[1:]}\n" for line in lines if not line.startswith("+"))
            new = "".join(f"{line[1:]}\n" for line in lines if not line.startswith("-"))
            file = folder / path
            text = file.read_text("utf-8") if file.exists() else ""
            if old and text.count(old) != 1:
                raise RuntimeError(f"{path} has this {text.count(old)} times:\n{old}")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text.replace(old, new) if old else text + new, "utf-8")

    def with_real_names(self, text: str) -> str:
        return NAME.sub(lambda name: self.real_names.get(name[0], name[0]), text)

    def follow(self, step: re.Match[str]) -> str:
        """Carry out one block or comment, and return it as it should read."""
        if step["kind"] == "console":
            body = COMMAND.sub(
                lambda each: f"$ {each[1]}\n{self.output(each[1], shown=each[3])}", step["body"]
            )
            return f"```console\n{body}```"
        if step["kind"] == "diff":
            self.edit(step["body"])
        else:
            printed, code = self.run(step["hidden"])
            if code:
                raise RuntimeError(f"`{step['hidden']}` failed:\n{printed}")
        return step[0]


def _masked(text: str) -> str:
    return MEASURE.sub("<measure>", NAME.sub("<name>", text))


def pages() -> list[Path]:
    every = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    return [page for page in every if MARK in page.read_text("utf-8")]


def replayed(text: str) -> str:
    """A page's text, with the output that its commands give now."""
    tutorial = TUTORIAL.read_text("utf-8")
    with tempfile.TemporaryDirectory() as home:
        shell = Shell(Path(home).resolve())
        with shell.process:
            if text != tutorial:
                shell.follow(next(STEP.finditer(tutorial)))
            return STEP.sub(shell.follow, text)


def differences(shown: str, real: str) -> str:
    return "".join(difflib.unified_diff(shown.splitlines(True), real.splitlines(True), "shown", "printed"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pages", nargs="*", type=Path)
    parser.add_argument("--update", action="store_true")
    options = parser.parse_args()
    is_stale = False
    for page in options.pages or pages():
        shown = page.read_text("utf-8")
        if (real := replayed(shown)) != shown:
            is_stale = True
            print(page, differences(shown, real), sep="\n")
            if options.update:
                page.write_text(real, "utf-8")
    return int(is_stale and not options.update)


if __name__ == "__main__":
    sys.exit(main())
