"""Remix, and React Router as a framework."""

from codeintel.frameworks.description import EntryPoint, Framework

_FILES = "app/routes/ app/root.* app/routes.* app/entry.*.*"

FRAMEWORK = Framework(
    "Remix", packages="@remix-run/react @react-router/dev", entry_points=(EntryPoint(files=_FILES),)
)
