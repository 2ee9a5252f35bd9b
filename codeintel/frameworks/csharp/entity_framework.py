"""Entity Framework."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "Entity Framework",
    entry_points=(
        EntryPoint(decorators="Key Column", members="*"),
        EntryPoint(bases="Migration ModelSnapshot"),
    ),
)
