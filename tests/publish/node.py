"""The page's runtime, run under node."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from storyrunner import SaveError
from storyrunner.publish.edition import editions
from storyrunner.publish.page import runtime_script


class ScriptError(Exception):
    pass


class OpeningFault(Exception):
    pass


class Node:
    def __init__(self):
        command = ["node", Path(__file__).with_name("driver.js")]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.ask("script", runtime_script())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.communicate()

    def ask(self, *request):
        """driver.js lists the requests."""
        self._process.stdin.write(json.dumps(request).encode() + b"\n")
        self._process.stdin.flush()
        answer = json.loads(self._process.stdout.readline())
        for key, error in (("refused", SaveError), ("fault", OpeningFault), ("error", ScriptError)):
            if key in answer:
                raise error(answer[key])
        return answer.get("result")

    @contextmanager
    def running(self, script):
        self.ask("script", script)
        try:
            yield
        finally:
            self.ask("script", runtime_script())

    def open(self, *stories):
        self.ask("open", editions(stories))
        return self

    def start(self, seed=1):
        return self.ask("start", str(seed))

    def send(self, line):
        return self.ask("game", "send", line)


@pytest.fixture(scope="module", name="node")
def node_fixture():
    if not shutil.which("node"):
        pytest.skip("needs Node.js")
    with Node() as node:
        yield node


def text_of(paragraph):
    return paragraph and "".join(run for run, _ in paragraph[1])


def said(turn):
    """As in `play --json`."""
    return [text_of(each) for each in turn["paragraphs"] if each[1] and each[0] not in ("heading", "chapter")]
