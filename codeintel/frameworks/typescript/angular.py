"""Angular calls lifecycle hooks, and whatever a template names."""

from codeintel.frameworks.description import EntryPoint, Framework
from codeintel.languages.typescript.names import Meaning

_QUERIES = "viewChild viewChild.required contentChild contentChild.required"

FRAMEWORK = Framework(
    "Angular",
    entry_points=(
        EntryPoint(decorators="HostListener HostBinding"),
        EntryPoint(members="ngOn* ngAfter* ngDoCheck"),
    ),
    inert_decorators="Injectable Component Directive Pipe NgModule",
    inert_calls=f"inject TestBed.inject {_QUERIES}",
    meanings={
        "template": Meaning.TEMPLATE,
        **dict.fromkeys(("inject", "TestBed.inject"), Meaning.INSTANCE),
        **dict.fromkeys(_QUERIES.split(), Meaning.GETTER),
    },
)
