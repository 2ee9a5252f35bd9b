import os
import subprocess
import sys
import time
from contextlib import closing

import pytest
from support.repositories import write_files

from codeintel import Project
from codeintel.indexing import workers
from codeintel.indexing.parsing import Job
from codeintel.indexing.pool import Pool, WorkerDiedError

FILES = {"lib.py": "def f(): ...\n", "app.py": "from lib import f\ndef main():\n    f()\n"}


@pytest.fixture
def eager_pool(monkeypatch):
    monkeypatch.setattr(workers, "_BYTES_PER_WORKER", 1)
    monkeypatch.setattr(workers, "_cores", lambda: 2)


def test_workers_give_the_same_graph(make_project, request):
    alone = make_project(FILES).export()
    request.getfixturevalue("eager_pool")
    assert make_project(FILES).export() == alone


def test_indexing_goes_on_where_no_process_can_start(make_project, eager_pool, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "absent"))
    assert make_project(FILES).index().files == 2


def test_a_pool_keeps_order_passes_errors_on_and_outlives_a_worker():
    with closing(Pool(2)) as pool:
        assert list(pool.map(pow, [(n, 2) for n in range(20)])) == [n * n for n in range(20)]
        with pytest.raises(ZeroDivisionError):
            pool.call(divmod, 1, 0)
        with pytest.raises(WorkerDiedError):
            list(pool.map(os._exit, [(1,)]))
        assert pool.call(abs, -1) == 1


class Fatal:
    """Ends the process that unpickles it."""

    def __reduce__(self):
        return os._exit, (1,)


def test_a_file_that_kills_its_worker_costs_only_itself(make_project, eager_pool):
    project = make_project(FILES | {"bad.py": ""})
    jobs = [Job(1, "app.py", 1), Job(2, "bad.py", 1, previous=Fatal()), Job(3, "lib.py", 1)]
    with workers.Workers(project.root, project.settings.index) as pool:
        rows = [file.row for files in pool.parse(jobs) for file in files]
    assert [row.state for row in rows] == ["ok", "skipped", "ok"]
    assert "crashed" in rows[1].problem


def test_files_that_vanish_mid_run_are_forgotten(make_project, monkeypatch, eager_pool):
    root = make_project(FILES).root
    start_pool = Pool.__init__

    def vanish_then_start(pool, size):
        (root / "lib.py").unlink()
        start_pool(pool, size)

    monkeypatch.setattr(Pool, "__init__", vanish_then_start)
    assert Project(root).index().files == 1
    monkeypatch.undo()
    write_files(root, FILES)
    assert Project(root).index().files == 2


def test_a_script_with_no_main_guard_in_a_thread_among_namesakes(make_project):
    trap = "open('imported', 'w')\n"
    script = (
        "import os, threading\n"
        "from codeintel import Project\n"
        "from codeintel.indexing import workers\n"
        "workers._BYTES_PER_WORKER, workers._cores = 1, lambda: 1\n"
        "os.environ['PYTHONPATH'] = os.getcwd()\n"
        "threading.Thread(target=lambda: print(Project().index().files)).start()\n"
    )
    namesakes = dict.fromkeys(["codeintel_graphstore.py", "pickle.py", "sitecustomize.py"], trap)
    root = make_project(namesakes | {"script.py": script}).root
    done = subprocess.run([sys.executable, "-P", "script.py"], cwd=root, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("4\n", "")
    assert not (root / "imported").exists()


def test_a_killed_run_leaves_no_worker_no_lock_and_a_usable_index(make_project):
    project = make_project(FILES)
    project.index()
    write_files(project.root, {"lib.py": "def g(): ...\n"})
    script = (
        "import time\n"
        "from codeintel import Project\n"
        "from codeintel.indexing import workers\n"
        "from codeintel.linking import run\n"
        "def stall(*_):\n"
        "    from codeintel.indexing.pool import Pool\n"
        "    Pool(1).call(exec, 'import time; print(\"busy\", flush=True); time.sleep(60)')\n"
        "run.relink = stall\n"
        "Project().index()\n"
    )
    with subprocess.Popen(
        [sys.executable, "-Pc", script], cwd=project.root, stderr=subprocess.PIPE
    ) as indexer:
        assert indexer.stderr.readline().strip() == b"busy"
        indexer.kill()
        killed = time.monotonic()
        indexer.stderr.read()  # the worker holds this pipe for as long as it lives
        assert time.monotonic() - killed < 30
    assert Project(project.root, refresh=False).find("f").symbols[0].id == "lib.py::f"
    assert project.index().edited == ["lib.py"]
