"""The language's own library."""

from codeintel.frameworks.description import Framework

FRAMEWORK = Framework(
    "Go",
    # Embedding a library's type lets it call nothing: only interfaces do.
    inert_bases="*",
    pure_calls="""
        func make new len cap append string byte rune int* uint* float* Sizeof errors.New Errorf MustCompile
    """,
)
