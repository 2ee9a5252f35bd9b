"""The language's own library."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "a library",
    entry_points=(
        EntryPoint(
            decorators="get post put patch delete route launch wasm_bindgen pyfunction pymodule napi command"
        ),
    ),
    inert_decorators="""
            cfg_*! feature! lazy_static! thread_local! pin_project! bitflags! async_trait instrument
            serde error
        """,
    # A library's trait can call only the methods of its own impl block.
    inert_bases="*",
    pure_calls="*",
)
