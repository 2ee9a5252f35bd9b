import pytest
from support.graphs import split_files
from support.repositories import write_files


@pytest.fixture
def after_edit(repository):
    """The report on edits to committed files. An edit is new text, None, or an (old, new) replacement."""

    def report(files, edits):
        files = split_files(files) if isinstance(files, str) else files
        project = repository(files)
        for path, edit in edits.items():
            if isinstance(edit, tuple):
                assert edit[0] in files[path]
                edit = files[path].replace(*edit)
            write_files(project.root, {path: edit})
        return project.impact_of_diff()

    return report
