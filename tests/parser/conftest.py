"""Games in the worlds that the parser's tests share."""

import pytest

import storyrunner
from tests.parser.worlds import FAIR, STORY


@pytest.fixture
def house():
    return storyrunner.Game(STORY, seed=0)


@pytest.fixture
def fair():
    return storyrunner.Game(FAIR, seed=0)
