from pathlib import Path
from typing import NamedTuple

import pytest

from storyrunner.cli import main
from storyrunner.runtime import interpreter


class Done(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run a command in tmp_path, and in this process, which is far quicker than `cli`."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        return Done(main.run([*map(str, arguments)]), *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    def write(files):
        for name, content in files.items():
            path = Path(tmp_path, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    return write


@pytest.fixture(autouse=True)
def short_endless_loops(monkeypatch):
    """An endless loop is otherwise played 100,000 times round."""
    monkeypatch.setattr(interpreter, "MAX_WITHOUT_WAITING", 500)
