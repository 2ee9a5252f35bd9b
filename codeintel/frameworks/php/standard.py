"""The language's own library, and the base of its tests."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "PHP or PHPUnit",
    entry_points=(EntryPoint(members="stream_* dir_* url_stat"), EntryPoint(bases="*TestCase")),
    inert_decorators="Override Deprecated ReturnTypeWillChange AllowDynamicProperties Attribute Pure",
    inert_bases="""
            Exception RuntimeException LogicException InvalidArgumentException Throwable Stringable
        """,
    pure_calls="define array dirname",
    inert_calls="""
        var_dump print_r count get_class is_* spl_object_* method_exists *.assert* *.expectException
    """,
)
