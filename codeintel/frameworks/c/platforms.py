"""The functions that Windows and libFuzzer start in place of `main`."""

from codeintel.frameworks.description import Framework

FRAMEWORK = Framework(
    "a platform",
    meanings=dict.fromkeys(
        ("wmain", "_tmain", "WinMain", "wWinMain", "DllMain", "LLVMFuzzerTestOneInput"), "entry"
    ),
)
