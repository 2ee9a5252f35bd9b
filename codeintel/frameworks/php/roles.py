"""The names by which many frameworks find a class, and then call its methods."""

from codeintel.frameworks.description import EntryPoint, Framework

_ROLES = "*Controller *Command *Policy *Listener *Subscriber *Observer *Handler *Middleware *Seeder *Cest"
_METHODS = EntryPoint(
    names=_ROLES,
    members="*",
    kinds="method",
    visible=True,
    perhaps="frameworks call the methods of such classes by name",
)

FRAMEWORK = Framework(
    "a framework",
    entry_points=(
        EntryPoint(
            names=f"{_ROLES} *Provider", kinds="class", perhaps="frameworks find such classes by their names"
        ),
        _METHODS,
        _METHODS._replace(names="*Provider", files="*.php !**/tests/**"),  # there, it provides test data
    ),
)
