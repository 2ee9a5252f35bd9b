"""Symfony, with Doctrine."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "Symfony",
    entry_points=(
        EntryPoint(decorators="Route As[A-Z]* Entity Embeddable Required"),
        EntryPoint(members="*", decorators="Pre[A-Z]* Post[A-Z]* Callback"),
        EntryPoint(bases="AbstractController Bundle Kernel AbstractMigration Fixture"),
        EntryPoint(bases="EventSubscriberInterface Voter Twig.Extension.AbstractExtension"),
    ),
    packages="symfony/framework-bundle symfony/symfony",
    loaded_files="/config/ /app/config/ /templates/ /translations/",
)
