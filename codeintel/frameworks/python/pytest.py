"""The hooks of pytest and pluggy, and the steps of pytest-bdd and behave."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "pytest",
    entry_points=(
        EntryPoint(decorators="hookimpl given when then"),
        EntryPoint(members="pytest_*"),
        EntryPoint(names="pytest_* pytestmark"),
        EntryPoint(files="**/conftest.py", names="collect_ignore*"),
    ),
    inert_decorators="pytest.mark.*",
)
