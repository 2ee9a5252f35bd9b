import contextlib
import os
import shutil
import signal
import subprocess
import threading

import pytest
from support.commands import CODEINTEL
from support.repositories import commit, git, write_files

from codeintel.features.watch import notifier

FILES = {
    "lib.py": "def f():\n    return 1\ndef g(): ...\n",
    "pkg/app.py": "import lib\ndef main():\n    lib.f()\n",
}


@contextlib.contextmanager
def watching(project, **options):
    """Gives a function that makes a change while the watcher sleeps, and returns the next event."""
    stop = threading.Event()
    watchdog = threading.Timer(20, stop.set)  # sooner than the watcher's own rescan
    watchdog.start()
    pending = []
    wait = notifier.Notifier.wait

    def change_then_wait(self, settings):
        while pending:
            pending.pop()()
        wait(self, settings)

    def after(change):
        pending.append(change if callable(change) else lambda: write_files(project.root, change))
        event = next(events)
        assert not stop.is_set(), "the change went unnoticed"
        return event

    with (
        pytest.MonkeyPatch.context() as patch,
        contextlib.closing(project.watch(stop=stop, **options)) as events,
    ):
        patch.setattr(notifier.Notifier, "wait", change_then_wait)
        try:
            assert next(events).update.files
            yield after
        finally:
            watchdog.cancel()


def test_saves_folders_and_branches_are_followed(make_project):
    project = make_project(FILES)
    root = project.root
    commit(root)

    def atomic_save():
        write_files(root, {"lib.tmp": "def f(): ...\n"})
        os.replace(root / "lib.tmp", root / "lib.py")

    def replace_folder():
        shutil.rmtree(root / "pkg")
        write_files(root, {"pkg/app.py": "x = 1\n"})

    with watching(project) as after:
        assert after(atomic_save).update.edited == ["lib.py"]
        assert after({"new/deep/a.py": "a = 1\n"}).update.added == ["new/deep/a.py"]
        assert after(lambda: (root / "new").rename(root / "old")).update.removed == ["new/deep/a.py"]
        assert after({"old/deep/a.py": "a = 2\n"}).update.edited == ["old/deep/a.py"]
        assert after(replace_folder).update.edited == ["pkg/app.py"]
        assert after({"pkg/app.py": "x = 2\n"}).update.edited == ["pkg/app.py"]
        assert after(lambda: git(root, "checkout", "-qf", "-b", "side")).update.edited == sorted(FILES)
        assert after({".gitignore": "old/\n"}).update.removed == ["old/deep/a.py"]
        assert len(after({f"burst/m{n}.py": "" for n in range(300)}).update.added) == 300


def test_an_update_made_by_another_process_is_still_reported(make_project):
    project = make_project(FILES)
    with watching(project) as after:
        event = after(lambda: (write_files(project.root, {"lib.py": ""}), project.index()))
        assert event.update.edited == ["lib.py"]


def test_each_save_shows_the_impact_of_what_it_changed(make_project):
    project = make_project(FILES)
    with watching(project, impact=True) as after:
        edited = after({"lib.py": FILES["lib.py"].replace("1", "2")}).impact
        assert [target.id for target in edited.targets] == ["lib.py::f"]
        assert after({"lib.py": "# comment\n" + FILES["lib.py"].replace("1", "2")}).impact is None
        deleted = after({"lib.py": "def g(): ...\n"}).impact
        assert [each.id for each in edited.affected] == ["pkg/app.py::main"]
        assert [each.id for each in deleted.broken] == ["pkg/app.py::main"]


def test_lessons_are_followed(make_project):
    lesson = "- [pitfall] **Careful**\n"
    with watching(make_project(FILES)) as after:
        assert after({".lessons/careful.md": lesson}).lessons == 1
        assert after({".lessons/careful.md": "---\n[\n---\n"}).warnings


def test_broken_settings_do_not_end_the_watch(make_project):
    with watching(make_project(FILES)) as after:
        assert "`exclude`" in after({"codeintel.toml": "exlude = []"}).warnings[0]
        assert after({"codeintel.toml": "exclude = ['pkg']"}).update.removed == ["pkg/app.py"]


def test_ignored_folders_are_not_watched_and_the_watch_limit_means_polling(make_project, monkeypatch):
    asked = []

    def refuse(folders, *_):
        asked.extend(folders)
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(notifier, "RustNotify", refuse)
    monkeypatch.setattr(notifier, "_POLL_SECONDS", 0.01)
    project = make_project(FILES | {"node_modules/x/a.py": "", "out/a.py": "", ".gitignore": "out\n"})
    with watching(project) as after:
        assert "polling" in after({}).warnings[0]
        assert after({"lib.py": ""}).update.edited == ["lib.py"]
    assert sorted(asked) == [str(project.root), str(project.root / "pkg")]


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_the_command_prints_a_line_an_update_and_ends_cleanly(make_project, ending):
    root = make_project(FILES).root
    command = [*CODEINTEL, "watch"]
    with subprocess.Popen(
        command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as watcher:
        try:
            assert "Indexed 2 files" in watcher.stdout.readline()
            write_files(root, {"lib.py": ""})
            assert "edited lib.py" in watcher.stdout.readline()
            watcher.send_signal(ending)
            assert (watcher.communicate(timeout=20), watcher.returncode) == (("", ""), 0)
        finally:
            watcher.kill()
