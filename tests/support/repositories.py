"""Real folders and git repositories for tests."""

import subprocess


def write_files(root, files):
    """Write text or bytes verbatim; None deletes."""
    for name, content in files.items():
        path = root / name
        if content is None:
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())


def edit(project, path, old, new):
    """Replace text in one of the project's files, which must hold it."""
    text = (project.root / path).read_text(encoding="utf-8")
    assert old in text
    write_files(project.root, {path: text.replace(old, new)})


def git(root, *arguments):
    done = subprocess.run(["git", "-C", root, *arguments], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def commit(root, message="change", files=None):
    """Write the files and commit everything, making the repository if need be."""
    write_files(root, files or {})
    if not (root / ".git").exists():
        git(root, "init", "-q", "-b", "main")
    git(root, "add", "-A")
    git(root, "commit", "-q", "--allow-empty", "-m", message)
    return git(root, "rev-parse", "HEAD")
