import threading
from contextlib import closing

import pytest


class App:
    """A committed project, asked about as a user would."""

    def __init__(self, project):
        self.project = project

    def resources(self, kind):
        """Their ids, less the prefix."""
        return {node.id.partition(":")[2] for node in self.project.export().nodes if node.kind == kind}

    def users(self, target):
        return {each.id for each in self.project.callers(target).callers}

    def used_by(self, target):
        return {each.id for each in self.project.callees(target).callees}

    def affected(self, target):
        return {each.id for each in self.project.impact(target).affected}

    def tests(self, target):
        """Their own names, or their files' where a file is the unit."""
        return {each.id.rpartition("::")[2].rpartition("/")[2] for each in self.project.tests(target).tests}

    def broken_by(self, path, old, new):
        file = self.project.root / path
        before = file.read_text()
        assert old in before
        file.write_text(before.replace(old, new))
        try:
            return {each.id for each in self.project.impact_of_diff().broken}
        finally:
            file.write_text(before)


@pytest.fixture
def app(repository):
    """Takes files as `make_project` does."""
    return lambda files: App(repository(files))


@pytest.fixture
def watched():
    """The watcher's report on a change."""
    stop = threading.Event()
    watchdog = threading.Timer(120, stop.set)

    def report(project, change):
        with closing(project.watch(impact=True, stop=stop)) as events:
            next(events)
            change()
            return next(event.impact for event in events if event.impact)

    watchdog.start()
    yield report
    watchdog.cancel()
