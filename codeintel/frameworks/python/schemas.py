"""Libraries of data classes: Pydantic, marshmallow and attrs."""

from codeintel.frameworks.description import EntryPoint, Framework
from codeintel.languages.python.names import Meaning

FRAMEWORK = Framework(
    "a schema library",
    entry_points=(
        EntryPoint(
            members="*",
            decorators="""
                *validator field_serializer model_serializer computed_field validates validates_schema
                pre_load post_load pre_dump post_dump
            """,
        ),
    ),
    inert_decorators="attr.s attr.define attrs.define attrs.frozen",
    meanings={"__attrs_post_init__": Meaning.RUN_BY_CONSTRUCTION},
)
