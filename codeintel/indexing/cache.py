"""The folder that holds the index."""

import os
from pathlib import Path
from typing import Final

from codeintel.errors import CodeIntelError

CACHE_FOLDER: Final = ".codeintel"
DATABASE_FILE: Final = "code_intel.db"


def locate_cache(root: Path) -> Path:
    """.codeintel/ under `root`, or a folder in the user's cache if that can't be written."""
    folder = root / CACHE_FOLDER
    if folder.is_symlink() or (os.path.lexists(folder) and not folder.is_dir()):
        raise CodeIntelError(f"{folder} must be a plain folder, not a link or a file; remove it")
    if not _is_writable(folder if folder.exists() else root):
        folder = _outside_cache(root)
    prepare_cache(folder)
    return folder


def prepare_cache(folder: Path) -> None:
    """Make the folder if it has gone, and see that nothing in it leads elsewhere."""
    try:
        folder.mkdir(exist_ok=True)
        for entry in list(os.scandir(folder)):
            if entry.is_symlink():
                Path(entry).unlink(missing_ok=True)
        if not (folder / ".gitignore").exists():
            (folder / ".gitignore").write_text("*\n")
    except OSError as error:
        raise CodeIntelError(f"can't write to {folder}: {error.strerror}") from None


def seal(folder: Path) -> str:
    """A value that a copy of the folder doesn't share, and that nobody can know before it is made."""
    status = (folder / ".gitignore").stat()
    return f"{status.st_ino}:{status.st_ctime_ns}"


def _is_writable(folder: Path) -> bool:
    database = folder / DATABASE_FILE
    return os.access(folder, os.W_OK) and (os.access(database, os.W_OK) or not os.path.exists(database))


def _outside_cache(root: Path) -> Path:
    import atexit
    import hashlib
    import shutil
    import tempfile

    import platformdirs

    name = hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
    folder = platformdirs.user_cache_path("codeintel") / name
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError:  # no home to write to either, as in a locked-down container
        folder = Path(tempfile.mkdtemp(prefix="codeintel-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
