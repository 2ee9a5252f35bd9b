"""Rocket, Actix Web and Tauri, which mark their handlers with attributes."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "a web framework", entry_points=(EntryPoint(decorators="get post put patch delete route launch command"),)
)
