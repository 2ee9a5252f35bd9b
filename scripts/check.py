"""Install what the checks need into .venv, then run them all. Needs only Python, pip and git.

The last two, which --quick leaves out, follow the tutorial with an installed copy and test a compiled wheel.
With --lowest, run the tests on the oldest dependencies that pyproject.toml allows, in a scratch environment.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")

CHECKS = (
    ["ruff", "check"],
    ["ruff", "format", "--check"],
    ["mypy"],
    ["mypy", "benchmarks"],
    ["lint-imports"],
    ["codeintel", "check"],
    ["pytest", "-q", "-rs", "-n", "auto"],
)


# For each process. mypyc makes a list of a generator expression, even of one that never ends.
MAX_COMPILED_BYTES = 4 << 30


def run(program: str, *arguments: str, cwd: Path = ROOT, **options: Any) -> bool:
    print("$", program, *arguments, flush=True)
    return subprocess.run([shutil.which(program) or program, *arguments], cwd=cwd, **options).returncode == 0


def install_outside_tools() -> None:
    """The tests that need a browser or actionlint are skipped, and say so, where these can't be had."""
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    if (
        not shutil.which("chromium")
        and is_root
        and shutil.which("apt-get")
        and run("apt-get", "update", "-qq")
    ):
        run("apt-get", "install", "-qq", "-y", "--no-install-recommends", "chromium")
    if not shutil.which("actionlint") and shutil.which("micromamba"):
        run(
            "micromamba", "create", "-qy", "-p", str(ENVIRONMENT / "tools"), "-c", "conda-forge", "actionlint"
        )


def link_packages() -> None:
    """Put the renamed folders where mypy finds them under their installed names."""
    links = ENVIRONMENT / "packages"
    links.mkdir(exist_ok=True)
    for folder in ("cli", "graphstore", "knowledge"):
        if not (link := links / f"codeintel_{folder}").is_symlink():
            link.symlink_to(Path("..", "..", folder), target_is_directory=True)


def passes_on_lowest_versions() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        python = str(Path(folder, PROGRAMS.name, "python"))
        install = python, "-m", "uv", "pip", "install", "--python", python
        pins = str(Path(folder, "lowest.txt"))
        lowest = "--resolution", "lowest-direct", "--python", python, "-o", pins, "pyproject.toml"
        # The tools of `dev` have no lower bounds, so they are resolved apart.
        return (
            run(python, "-m", "pip", "install", "-q", "uv")
            and run(python, "-m", "uv", "pip", "compile", "-q", *lowest)
            and run(*install, "-c", pins, "-e", ".[dev]")
            and run(python, "-m", "pytest", "-q", "-n", "auto")
        )


def commit_working_tree(copy: Path) -> bool:
    """A repository of the files as they are now, since pip installs only what is committed."""
    listing = "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"
    for name in subprocess.check_output(listing, cwd=ROOT, encoding="utf-8").split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    # In a hook, git's own variables would lead these commands to the real repository.
    plain = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    plain["GIT_CONFIG_GLOBAL"] = os.devnull
    author = "-c", "user.name=check", "-c", "user.email=check@example.invalid"
    steps = ["init", "-q"], ["add", "-A"], [*author, "commit", "-qm", "The working tree"]
    return all(run("git", *step, cwd=copy, env=plain) for step in steps)


def passes_installed() -> bool:
    """A wheel and then a git URL, installed away from the checkout, each run the tutorial."""
    if sys.platform == "win32":
        print("The tutorial is not followed: it needs bash.")
        return True
    with tempfile.TemporaryDirectory() as name:
        folder, source = Path(name), Path(name, "source")
        venv.create(folder / "venv", with_pip=True)
        python = str(folder / "venv/bin/python")
        pip = python, "-m", "pip", "-q"
        tutorial = python, str(ROOT / "scripts/transcripts.py"), str(ROOT / "docs/tutorial.md")
        shop = str(ROOT / "examples/shop/requirements.txt")
        away = {"cwd": folder, "env": os.environ | {"CODEINTEL_COMPILE": "0"}}
        return (
            commit_working_tree(source)
            and run(*pip, "wheel", "--no-deps", str(source), **away)
            and run(*pip, "install", str(next(folder.glob("*.whl"))), "-r", shop, **away)
            and run(*tutorial, **away)
            # The dependencies stay, which saves most of the time.
            and run(*pip, "uninstall", "-y", "codeintel-graph", **away)
            and run(*pip, "install", f"git+{source.as_uri()}", **away)
            and run(*tutorial, **away)
        )


def cap_memory() -> None:
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (MAX_COMPILED_BYTES, MAX_COMPILED_BYTES))


def passes_compiled() -> bool:
    if sys.platform == "win32" or not shutil.which("cc"):
        print("The compiled build is not checked: it needs a C compiler, on Linux or macOS.")
        return True
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        programs = Path(folder, "bin")
        inside = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
        tests = str(programs / "pytest"), "-q", "-rs", "-n", "auto", str(ROOT / "tests")
        cap = cap_memory if sys.platform == "linux" else None
        return (
            run("python", "-m", "build", "-qo", folder, env=os.environ | {"CODEINTEL_COMPILE": "1"})
            and run(str(programs / "pip"), "install", "-q", f"{next(Path(folder).glob('*.whl'))}[dev]")
            and "(compiled)" in subprocess.getoutput(f"'{programs}/codeintel' --version")
            # From another folder, or a Python that a test starts would import the source.
            and run(*tests, cwd=Path(folder), env=inside, preexec_fn=cap)
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lowest", action="store_true")
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    if options.lowest:
        return int(not passes_on_lowest_versions())
    if not shutil.which("pip", path=PROGRAMS):
        venv.create(ENVIRONMENT, with_pip=True)
    os.environ["PATH"] = os.pathsep.join(
        [str(PROGRAMS), os.environ["PATH"], str(ENVIRONMENT / "tools" / "bin")]
    )
    if not run("python", "-m", "pip", "install", "-q", "-e", ".[dev]"):
        return 1
    link_packages()
    install_outside_tools()
    failed = [" ".join(check) for check in CHECKS if not run(*check)]
    if not options.quick and not passes_installed():
        failed.append("the tutorial, installed")
    if not options.quick and not passes_compiled():
        failed.append("the compiled build")
    if failed:
        print("Failed:", ", ".join(failed), file=sys.stderr)
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
