"""The language's own library."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "a library",
    entry_points=(
        EntryPoint(decorators="Route As[A-Z]* Entity Embeddable Required"),
        EntryPoint(members="*", decorators="Pre[A-Z]* Post[A-Z]* Callback"),
        EntryPoint(bases="*TestCase *Migration AbstractController ServiceProvider Command Bundle Kernel"),
        EntryPoint(members="stream_* dir_* url_stat"),
    ),
    inert_decorators="Override Deprecated ReturnTypeWillChange AllowDynamicProperties Attribute Pure",
    inert_bases="""
            Exception RuntimeException LogicException InvalidArgumentException Throwable Stringable
        """,
    pure_calls="define array dirname",
)
