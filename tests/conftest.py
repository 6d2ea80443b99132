import os
import signal
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A shell starts a background job with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test sees or touches the saves of whoever runs it, and none hides an internal error."""
    monkeypatch.setenv("STORYRUNNER_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("STORYRUNNER_DEBUG", "1")


@pytest.fixture
def cli(tmp_path):
    """Run the real command in tmp_path."""

    def run(*arguments, input="", env=None, **options):
        done = subprocess.run(
            [sys.executable, "-m", "storyrunner", *map(str, arguments)],
            input=input,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env={**os.environ, "PYTHONUTF8": "1", **(env or {})},
            timeout=300,
            check=False,
            **{"cwd": tmp_path, **options},
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture
def short_crawls(monkeypatch):
    """The search for a way that is too long to write down gives up sooner."""
    monkeypatch.setattr("storyrunner.analysis.symbolic.backward_search._LONGEST_CRAWL", 50_000)
    monkeypatch.setattr("storyrunner.analysis.symbolic.backward_search._PURSUIT", 2_000)
