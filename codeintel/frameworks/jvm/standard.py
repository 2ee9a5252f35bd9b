"""Java's and Kotlin's own libraries."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "the JVM",
    entry_points=(
        EntryPoint(bases="AbstractProcessor"),
        # What a ServiceLoader calls.
        EntryPoint(members="provider"),
    ),
    inert_decorators="""
        Deprecated Retention Target Documented Inherited Repeatable Throws Jvm* Volatile Synchronized
        Transient OptIn Experimental* PublishedApi MustBeDocumented
    """,
    inert_bases="Object Any Enum Serializable Cloneable",
    pure_calls="*Of *OfNotNull empty* lazy Regex toRegex trimIndent trimMargin",
)
