"""Each test starts a process of its own, since pytest's has threads and must not be forked."""

import errno
import os
import signal
import subprocess
import sys

import pytest

from storyrunner.findings.rule import story_rules
from storyrunner.support import workers

METHODS = ["spawn"] if os.name == "nt" else ["spawn", "fork"]

# The real command, except that a story's name can make its worker die, or say so and then take for ever.
DRIVER = """
import multiprocessing, os, sys, time
from storyrunner.cli import check, main

def read(path, real=check.read_draft):
    if "dies" in path:
        # As when memory runs out. pebble loses track of a worker that dies before it has heard that the task began.
        time.sleep(1)
        os._exit(9)
    if path == "a.yaml":
        time.sleep(2)
    if "slow" in path:
        os.write(1, b"started\\n")
        time.sleep(600)
    return real(path)

check.read_draft = read
if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    sys.exit(main.run(["check", "--quick", "--jobs", "2", *sys.argv[2:]]))
"""


@pytest.fixture
def start(write, tmp_path):
    def start(method, *names):
        write({"driver.py": DRIVER, **dict.fromkeys(names, story_rules()["unused"].example)})
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(
            [sys.executable, "driver.py", method, *names], cwd=tmp_path, start_new_session=True, **pipes
        )

    return start


@pytest.mark.parametrize("method", METHODS)
def test_a_worker_that_dies_loses_only_its_own_story(start, method):
    process = start(method, "c.yaml", "dies.yaml", "dies-too.yaml", "b.yaml", "a.yaml")
    out, err = process.communicate(timeout=120)
    assert process.returncode == 2
    assert [line.split()[1] for line in out.splitlines() if line.startswith("unproved")] == [
        "c.yaml:",
        "b.yaml:",
        "a.yaml:",
    ]
    assert out.count("hall: {set: met_king") == 3
    assert err.count("was not checked: its process was stopped, with status 9") == 2
    assert "Traceback" not in err


@pytest.mark.skipif(os.name == "nt", reason="Needs process groups.")
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("stop", "status"), [(lambda pid: os.killpg(pid, signal.SIGINT), 130), (lambda pid: os.kill(pid, 9), -9)]
)
def test_stopping_is_quiet_and_leaves_no_worker(start, method, stop, status):
    process = start(method, "slow.yaml", "slower.yaml")
    assert [process.stdout.readline() for _ in range(2)] == ["started\n"] * 2
    stop(process.pid)
    # The pipes close only when the last worker has gone.
    out, err = process.communicate(timeout=120)
    # After a kill, Python itself warns that it is tidying the pool's locks away.
    said = [line for line in err.splitlines() if line and not (status == -9 and "resource_tracker" in line)]
    assert (process.returncode, out, said) == (status, "", [])


def test_where_no_process_can_be_started_the_stories_are_checked_in_this_one(command, write, monkeypatch):
    def refuse(*arguments, **options):
        raise BlockingIOError(errno.EAGAIN, "Resource temporarily unavailable")

    monkeypatch.setattr(workers, "ProcessPool", refuse)
    write(dict.fromkeys(["b.yaml", "a.yaml"], story_rules()["unused"].example))
    done = command("check", "--quick", "--jobs", 2, "b.yaml", "a.yaml")
    assert (done.status, done.err) == (0, "")
    assert [line.split()[1] for line in done.out.splitlines() if line.startswith("unproved")] == ["b.yaml:", "a.yaml:"]
