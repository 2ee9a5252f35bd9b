"""A test that has a framework start the application depends on the code that runs as it starts."""

from typing import TYPE_CHECKING

from codeintel.resources.findings import Finding

if TYPE_CHECKING:
    from codeintel.resources.joining import Join


class StartUp(Finding, frozen=True):
    """Code that configures an application."""

    application: str  # a framework's name, and perhaps the folder of a project


class Starts(Finding, frozen=True):
    application: str  # a framework's name, and perhaps the path of any file in the project


def join(joined: "Join") -> None:
    every = joined.findings(StartUp)
    for test in joined.findings(Starts):
        framework = test.application.partition(":")[0]
        own = [each for each in every if test.application.startswith(each.application)]
        for each in own or [each for each in every if each.application.startswith(framework)]:
            joined.link(test.node, each.node, test.line, likely=not own)
