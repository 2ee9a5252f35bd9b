"""Serde. `#[serde(with = "module")]` calls that module's `serialize` and `deserialize`."""

from codeintel.frameworks.description import Framework

FRAMEWORK = Framework(
    "Serde",
    inert_decorators="serde",
    meanings={
        "Serialize": "implicit trait",
        "Deserialize": "implicit trait",
        "with": "module key",
        "serialize": "module function",
        "deserialize": "module function",
    },
)
