"""Rocket, Actix Web and Tauri, which mark their handlers with attributes."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "a web framework",
    # Only functions: clap's `command` and getset's `get` stand on types and fields.
    entry_points=(EntryPoint(decorators="get post put patch delete route launch command", kinds="function"),),
)
