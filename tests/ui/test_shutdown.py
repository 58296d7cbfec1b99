"""Stopping the server while a visitor is training."""

import subprocess
import sys

import pytest

from workbench.ui.jobs import Job

# Exit handlers run once the thread pools have closed, so the work is sure to find them closed.
EXIT_DURING_WORK = """
import atexit, threading
from workbench.base.threads import parallel_map
from workbench.ui.jobs import Job

exiting, job = threading.Event(), Job()

@atexit.register
def let_the_work_go_on():
    exiting.set()
    job.wait(60)
    print(job.running, repr(job.error))

job.submit(lambda ticket: exiting.wait() and parallel_map(abs, [-1, -2]), print)
"""


def test_work_cut_short_by_the_exit_ends_quietly(monkeypatch):
    monkeypatch.setenv("WORKBENCH_THREADS", "2")
    ended = subprocess.run(
        [sys.executable, "-c", EXIT_DURING_WORK], capture_output=True, text=True, check=True
    )
    assert "Traceback" not in ended.stderr
    assert ended.stdout == "False ''\n"


@pytest.mark.parametrize("error", [RuntimeError("a fault"), ValueError("shutdown")])
def test_other_faults_are_still_reported(error, caplog):
    def fail(ticket):
        raise error

    job = Job()
    job.submit(fail)
    job.wait()
    assert str(error) in job.error
    assert "Traceback" in caplog.text
