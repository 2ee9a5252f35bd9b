"""Qt."""

from codeintel.frameworks.description import EntryPoint, Framework

# A slot such as `on_save_clicked` is connected by its name, and is usually private.
FRAMEWORK = Framework(
    "Qt",
    entry_points=(EntryPoint(bases="Q*", members="on_*_*"),),
    meanings=dict.fromkeys(("QTEST_MAIN", "QTEST_APPLESS_MAIN", "QTEST_GUILESS_MAIN"), "suite"),
)
