"""Errors that are the user's to fix. Every interface shows their message and nothing else."""


class CodeIntelError(Exception):
    """The message names the cause and, where there is one, the way out."""


class UnindexableError(CodeIntelError):
    """One file can't be indexed; the run goes on and `status` gives the reason."""
