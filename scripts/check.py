"""Install what the checks need into .venv, then run them all. Needs only Python, pip and git."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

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


def run(program: str, *arguments: str) -> bool:
    print("$", program, *arguments, flush=True)
    return subprocess.run([shutil.which(program) or program, *arguments], cwd=ROOT).returncode == 0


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


def main() -> int:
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
    if failed:
        print("Failed:", ", ".join(failed), file=sys.stderr)
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
