"""wasm-bindgen, PyO3 and napi-rs, which export items to other languages."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "another language", entry_points=(EntryPoint(decorators="wasm_bindgen pyfunction pymodule napi"),)
)
