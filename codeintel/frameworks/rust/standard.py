"""The language's own library."""

from codeintel.frameworks.description import Framework

FRAMEWORK = Framework(
    "the standard library",
    inert_decorators="thread_local!",
    # A library's trait can call only the methods of its own impl block.
    inert_bases="*",
    # Constants are worked out by the compiler.
    pure_calls="*",
)
