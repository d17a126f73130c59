"""Threads, forks, interrupts and progress bars."""

import multiprocessing
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest
from threadpoolctl import ThreadpoolController, threadpool_info, threadpool_limits

from knnlib import KNNClassifier, nearest
from knnlib.display.progress import progress
from knnlib.search import exact, threads
from knnlib.search.blocks import blocks


def blas_threads():
    return {
        library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"
    }


PATIENCE = 60  # seconds before a test calls it a hang
needs_blas = pytest.mark.skipif(not blas_threads(), reason="no BLAS that threadpoolctl controls")
needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="a fork is safe only on Linux")
forks_among_threads = pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")


def test_an_interrupt_drops_the_waiting_blocks_and_restores_blas():
    done = []

    def interrupt(amount):
        raise KeyboardInterrupt

    def task(block):
        done.append(np.sort(np.arange(100_000) % 77)[0])

    with threadpool_limits(2):
        before = blas_threads()
        with pytest.raises(KeyboardInterrupt):
            threads.run(task, blocks(5000, 1), interrupt)
        assert blas_threads() == before
    assert len(done) < 5000


def test_searches_from_several_threads_agree_and_leave_blas_as_it_was():
    X = np.random.default_rng(0).normal(size=(2000, 12))
    with threadpool_limits(2), ThreadPoolExecutor(4) as pool:
        before = blas_threads()
        found = list(pool.map(lambda _: nearest(X, X, 3).indices, range(8)))
        assert blas_threads() == before
    assert all((indices == found[0]).all() for indices in found)


@needs_blas
def test_each_worker_runs_one_blas_thread():
    seen = set()
    with threadpool_limits(2):
        threads.run(lambda block: seen.update(blas_threads_of_the_search()), blocks(8, 1))
    assert seen == {1}


def blas_threads_of_the_search():
    """Leaves out a BLAS that was loaded later than NumPy's, such as SciPy's own."""
    return {library["num_threads"] for library in threads._blas().info()}


class BlasWithACountForEachThread(threading.local):
    """Behaves as MKL does, for machines that do not have it."""

    user_api = "blas"
    internal_api = prefix = filepath = "mock"
    num_threads = 4

    def set_num_threads(self, count):
        self.num_threads = count

    def info(self, **options):
        names = ["user_api", "internal_api", "prefix", "filepath", "num_threads"]
        return {name: getattr(self, name) for name in names}


def use_blas(monkeypatch, *libraries):
    controller = ThreadpoolController()
    controller.lib_controllers = list(libraries)
    monkeypatch.setattr(threads, "_blas", lambda: controller)


def test_each_worker_runs_one_blas_thread_where_the_count_is_for_each_thread(monkeypatch):
    blas, seen = BlasWithACountForEachThread(), set()
    use_blas(monkeypatch, blas)
    threads.run(lambda block: seen.add(blas.num_threads), blocks(8, 1))
    assert seen == {1}
    assert blas.num_threads == 4


@pytest.mark.parametrize(("processors", "expected"), [(None, 1), (3, 3), (64, 8)])
def test_without_a_blas_to_control_each_processor_gets_a_worker(monkeypatch, processors, expected):
    use_blas(monkeypatch)
    monkeypatch.setattr(os, "cpu_count", lambda: processors)
    all_at_once, workers = threading.Barrier(expected, timeout=PATIENCE), set()

    def task(block):
        workers.add(threading.current_thread())
        all_at_once.wait()

    threads.run(task, blocks(4 * expected, 1))
    assert len(workers) == expected


def answer_of_a_child(question):
    """What `question()` returns in a forked process."""
    forking = multiprocessing.get_context("fork")
    receiver, sender = forking.Pipe()
    child = forking.Process(target=lambda: sender.send(question()))
    child.start()
    try:
        assert receiver.poll(PATIENCE), "the child hangs"
        return receiver.recv()
    finally:
        child.kill()
        child.join()


@contextmanager
def another_thread_in_a_search():
    begun, may_end = threading.Event(), threading.Event()

    def task(block):
        begun.set()
        may_end.wait()

    with ThreadPoolExecutor(1) as other:
        search = other.submit(threads.run, task, blocks(2, 1))
        try:
            assert begun.wait(PATIENCE)
            yield
        finally:
            may_end.set()
        search.result()


@needs_fork
@forks_among_threads
def test_a_child_forked_during_a_search_predicts_with_blas_as_it_was():
    X = np.random.default_rng(0).normal(size=(4000, 30))
    labels = (X[:, 0] > 0).tolist()
    model = KNNClassifier(1).fit(X, labels)
    before = blas_threads()
    with another_thread_in_a_search():
        answer = answer_of_a_child(lambda: (blas_threads(), model.predict(X).tolist()))
    assert answer == (before, labels)
    assert blas_threads() == before


@needs_fork
@forks_among_threads
def test_a_child_keeps_a_blas_count_that_is_the_forking_threads_own(monkeypatch):
    blas = BlasWithACountForEachThread()
    use_blas(monkeypatch, blas)
    blas.set_num_threads(3)
    with another_thread_in_a_search():
        assert answer_of_a_child(lambda: blas.num_threads) == 3


@needs_fork
@forks_among_threads
def test_a_child_forked_while_a_sketch_is_made_predicts(monkeypatch):
    X = np.random.default_rng(0).normal(size=(2000, 30))
    labels = (X[:, 0] > 0).tolist()
    model = KNNClassifier(1).fit(X, labels)
    begun, may_end, choose = threading.Event(), threading.Event(), exact.choose_shortlister

    def pause_the_first_time(*arguments):
        if not begun.is_set():
            begun.set()
            may_end.wait()
        return choose(*arguments)

    monkeypatch.setattr(exact, "choose_shortlister", pause_the_first_time)
    with ThreadPoolExecutor(1) as other:
        other.submit(model.predict, X)
        try:
            assert begun.wait(PATIENCE)
            assert answer_of_a_child(lambda: model.predict(X).tolist()) == labels
        finally:
            may_end.set()


FORK_WHILE_IMPORTING = """
import os, signal, sys, threading
import numpy as np
from knnlib import KNNClassifier

importing, forking = threading.Event(), threading.Event()
os.register_at_fork(before=forking.set)

def pause_in_scipys_import(event, details):
    if event == "import" and details[0].startswith("scipy.spatial._"):
        importing.set()
        forking.wait()

sys.addaudithook(pause_in_scipys_import)
X = np.random.default_rng(0).normal(size=(2000, 2))
model = KNNClassifier(1).fit(X, X[:, 0] > 0)
threading.Thread(target=model.predict, args=[X]).start()
importing.wait()
if os.fork() == 0:
    signal.alarm(int(sys.argv[1]))
    model.predict(X)
    os._exit(0)
sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
"""


@needs_fork
def test_a_child_forked_while_the_first_tree_is_built_predicts():
    command = [sys.executable, "-c", FORK_WHILE_IMPORTING, str(PATIENCE)]
    assert subprocess.run(command, timeout=2 * PATIENCE).returncode == 0


FORK_WHILE_DRAWING = """
import io, os, signal, sys, threading
from knnlib.display import progress

drawing, forking = threading.Event(), threading.Event()
os.register_at_fork(before=forking.set)

class SlowScreen(io.StringIO):
    def write(self, text):
        if text and stage == sys.argv[1]:
            drawing.set()
            forking.wait()

def job():
    global stage
    stage = "opening"
    with progress.progress(1, "Job") as advance:
        stage = "advancing"
        while sys.argv[1] == stage and not drawing.is_set():
            advance(0)
        stage = "closing"

progress.DELAY, sys.stderr = 0, SlowScreen()
threading.Thread(target=job).start()
drawing.wait()
if os.fork() == 0:
    signal.alarm(int(sys.argv[2]))
    job()
    os._exit(0)
sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
"""


@needs_fork
@pytest.mark.parametrize("stage", ["opening", "advancing", "closing"])
def test_a_child_forked_while_a_bar_is_drawn_can_draw_its_own(stage, monkeypatch):
    monkeypatch.delenv("TQDM_DISABLE")
    command = [sys.executable, "-c", FORK_WHILE_DRAWING, stage, str(PATIENCE)]
    assert subprocess.run(command, timeout=2 * PATIENCE).returncode == 0


def test_a_bar_starts_no_thread_that_could_hold_a_lock_at_a_fork():
    with progress(1, "Job"):
        assert "tqdm_monitor" not in [thread.name for thread in threading.enumerate()]


@pytest.mark.parametrize("disabled", [False, True])
def test_only_the_outermost_long_job_shows_a_bar(disabled):
    script = """
import time
from knnlib.display.progress import progress
with progress(1, "Quick") as advance:
    advance(1)
with progress(2, "Outer"), progress(2, "Inner") as inner:
    time.sleep(2.1), inner(1)
"""
    env = {k: v for k, v in os.environ.items() if disabled or k != "TQDM_DISABLE"}
    shown = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, check=True)
    assert [t for t in (b"Quick", b"Outer", b"Inner") if t in shown.stderr] == [b"Outer"] * (
        not disabled
    )
