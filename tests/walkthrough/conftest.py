import pytest

from storyrunner.runtime import interpreter


@pytest.fixture(autouse=True)
def short_endless_loops(monkeypatch):
    """An endless loop is otherwise played 100,000 times round."""
    monkeypatch.setattr(interpreter, "MAX_WITHOUT_WAITING", 500)
