import os
import subprocess
import sys
import time
from concurrent.futures import wait

import psutil
import pytest

import astragal
from astragal.analysis.workers import Budget, Busy, WorkerLost, Workers
from astragal.errors import Gone, Refusal, TooCostly


@pytest.fixture
def workers():
    workers = Workers(1, Budget(seconds=0.3, megabytes=120), most_waiting=2)
    yield workers
    workers.shutdown(cancel_futures=True)


def pid(workers):
    return workers.submit(os.getpid).result()


def until(happened):
    deadline = time.monotonic() + 30
    while not happened():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def occupy(workers, tmp_path):
    """A call that has begun, and will not end."""
    begun = tmp_path / "begun"
    future = workers.submit(exec, f"import time; open({str(begun)!r}, 'w'); time.sleep(600)", {})
    until(begun.exists)
    return future


def test_no_process_starts_until_there_is_work_and_one_serves_many_calls():
    before = set(psutil.Process().children())
    with Workers(2) as workers:
        assert set(psutil.Process().children()) <= before
        first = pid(workers)
        assert first != os.getpid()
        assert workers.submit(print, "not into the pipe").result() is None
        assert pid(workers) == first
        assert psutil.Process(first).nice() != psutil.Process().nice()
        assert list(workers.map(pow, [2, 3, 4], [5, 2, 1])) == [32, 9, 4]
    assert gone(first)


def test_a_refusal_comes_back_as_it_was_raised(workers):
    with pytest.raises(Refusal) as here:
        astragal.odds("2d")
    with pytest.raises(type(here.value)) as there:
        workers.submit(astragal.odds, "2d").result()
    assert str(there.value) == str(here.value)
    with pytest.raises(Gone, match="has left the table"):
        workers.submit(exec, "from astragal.errors import Gone; raise Gone", {}).result()


@pytest.mark.parametrize(
    ("code", "refusal", "words"),
    [
        ("while True: pass", TooCostly, "more than 0.3 seconds"),
        ("import time; x = b'x' * 130_000_000; time.sleep(60)", TooCostly, "more than 120 MB"),
        ("raise MemoryError", TooCostly, "more than 120 MB"),
        ("import os; os._exit(1)", WorkerLost, "try it again"),
    ],
)
def test_a_call_that_fails_is_refused_and_the_next_is_served(workers, code, refusal, words):
    if "MB" in words:
        workers.budget = Budget(megabytes=120)
    failing, following = workers.submit(exec, code, {}), workers.submit(pow, 2, 5)
    with pytest.raises(refusal, match=words):
        failing.result()
    assert following.result() == 32


def test_a_worker_that_dies_while_idle_costs_no_call(workers):
    first = pid(workers)
    psutil.Process(first).kill()
    until(lambda: gone(first) and time.sleep(0.1) is None)
    assert pid(workers) != first


def test_a_full_queue_is_busy_until_something_is_cancelled(workers, tmp_path):
    running = occupy(workers, tmp_path)
    unwanted, wanted = workers.submit(os._exit, 1), workers.submit(pow, 2, 5)
    with pytest.raises(Busy, match="try again"):
        workers.submit(pow, 2, 5)
    assert unwanted.cancel()
    last = workers.submit(pow, 3, 2)
    assert running.cancel()
    assert not wait([running, unwanted, wanted, last], timeout=30).not_done
    assert (wanted.result(), last.result()) == (32, 9)


def test_shutting_down_stops_what_is_running(workers, tmp_path):
    worker = pid(workers)
    running, waiting = occupy(workers, tmp_path), workers.submit(pow, 2, 5)
    workers.shutdown(cancel_futures=True)
    assert running.cancelled() and waiting.cancelled() and gone(worker)
    with pytest.raises(Busy, match="stopping"):
        workers.submit(pow, 2, 5)


def test_an_idle_worker_rests_and_another_takes_over():
    with Workers(1, rest_after=0.05) as workers:
        first = pid(workers)
        until(lambda: gone(first))
        assert pid(workers) != first


def test_workers_end_with_a_parent_that_never_stopped_them(tmp_path):
    script = tmp_path / "unguarded.py"
    script.write_text(
        "import os, time\n"
        "from astragal.analysis.workers import Workers\n"
        "workers = Workers(1)\n"
        "print(workers.submit(os.getpid).result(), flush=True)\n"
        "workers.submit(time.sleep, 600)\n"
        "time.sleep(0.1)\n"
        "os._exit(0)\n"
    )
    worker = int(subprocess.check_output([sys.executable, script], timeout=60))
    until(lambda: gone(worker))
