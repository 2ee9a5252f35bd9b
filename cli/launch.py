"""The entry point: sets the process up, runs one command and turns its outcome into an exit code."""

import atexit
import gc
import io
import os
import sys

ERROR = 2
HOOK_ERROR = 1  # an agent takes 2 as an order to refuse the edit
INTERRUPTED = 130
CLOSED_PIPE = 141


def script() -> int:
    """`main` in a process of its own, which need not take its modules apart: that is a tenth of a query."""
    codes: list[int] = []
    atexit.register(_exit_at_once, codes)  # the first that is registered runs last
    codes.append(main())
    return codes[0]


def _exit_at_once(codes: list[int]) -> None:
    if codes in ([0], [1]):  # `main` has flushed what it wrote
        sys.stderr.flush()
        os._exit(codes[0])


def main() -> int:
    # The project being indexed may be on PYTHONPATH, with a package named like one that we import.
    sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A query makes many small objects and no cycles. Looking for garbage less often saves a tenth.
    gc.set_threshold(1_000_000)
    try:
        code = run(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more on its way out, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return CLOSED_PIPE
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:
        # Exit code 1 means findings, so a crash must not end with it.
        sys.excepthook(*sys.exc_info())
        return _error_code(sys.argv[1:])
    gc.freeze()  # or the interpreter searches everything for garbage once more as it exits
    return code


def run(words: list[str]) -> int:
    """Run one command line in this process."""
    from codeintel.model.errors import CodeIntelError
    from codeintel_cli.console.options import with_default_revision
    from codeintel_cli.console.terminal import warn
    from codeintel_cli.shortcut import attempt

    words = with_default_revision(words)
    try:
        if (code := attempt(words)) is not None:
            return code
        from codeintel_cli.app import dispatch

        code = dispatch(words)
        return _error_code(words) if code == ERROR else code
    except BrokenPipeError:
        raise
    except (CodeIntelError, OSError) as error:
        warn(str(error), "error")
        return _error_code(words)


def _error_code(words: list[str]) -> int:
    """The command is looked for among all the words, since the error may be that they can't be parsed."""
    from codeintel_cli.commands import MODULES

    pairs = zip(["", *words], words, strict=False)
    command = next((word for before, word in pairs if word in MODULES and before != "-C"), None)
    # `-C $UNSET hook` takes the command for the folder.
    return HOOK_ERROR if command == "hook" or (command is None and "hook" in words) else ERROR
