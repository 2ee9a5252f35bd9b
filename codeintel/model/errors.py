"""Errors that are the user's to fix. Every interface shows their message and nothing else."""


class CodeIntelError(Exception):
    """The message names the cause and, where there is one, the way out."""


class UnindexableError(CodeIntelError):
    """One file can't be indexed; the run goes on and `status` gives the reason."""


class PassingError(UnindexableError):
    """The cause, such as a lack of memory, may be gone next time. Nothing that follows from it is cached."""

    count = 0  # in this process

    def __init__(self, message: str) -> None:
        super().__init__(message)
        PassingError.count += 1
