"""Lombok, which generates accessors, constructors and builders."""

from codeintel.frameworks.description import EntryPoint, Framework
from codeintel.languages.java.names import GENERATES_MEMBERS

FRAMEWORK = Framework(
    "Lombok",
    # The code that it generates calls these.
    entry_points=(
        EntryPoint(members="*", decorators="EqualsAndHashCode.Include ToString.Include lombok.*.Include"),
        EntryPoint(members="*", decorators="Builder Delegate", kinds="method"),
    ),
    inert_decorators="lombok.*",
    meanings={"lombok": GENERATES_MEMBERS},
)
