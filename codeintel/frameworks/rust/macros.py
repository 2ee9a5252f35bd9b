"""Common crates of macros: tokio's own, cfg-if, anyhow, thiserror, tracing, quote, syn and others."""

from codeintel.frameworks.description import Framework

FRAMEWORK = Framework(
    "a crate of macros",
    inert_decorators="cfg_*! feature! lazy_static! pin_project! bitflags! async_trait instrument error",
    meanings={"bail": "diverges", "quote*": "quotes", "parse_quote*": "quotes", "Token": "quotes"},
)
