"""Symfony, with Doctrine."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "Symfony",
    entry_points=(
        EntryPoint(decorators="Route As[A-Z]* Entity Embeddable Required"),
        EntryPoint(members="*", decorators="Pre[A-Z]* Post[A-Z]* Callback"),
        EntryPoint(bases="AbstractController Bundle Kernel"),
    ),
)
