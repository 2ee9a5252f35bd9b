"""The names by which many frameworks find a class, and then call its methods."""

from codeintel.frameworks.description import EntryPoint, Framework

_ROLES = """
    *Controller *Command *Policy *Listener *Subscriber *Observer *Handler *Middleware *Provider
    *Seeder *Cest
"""

FRAMEWORK = Framework(
    "a framework",
    entry_points=(
        EntryPoint(names=_ROLES, kinds="class", perhaps="frameworks find such classes by their names"),
        EntryPoint(
            names=_ROLES,
            members="*",
            visible=True,
            perhaps="frameworks call the methods of such classes by name",
        ),
    ),
)
