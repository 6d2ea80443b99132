import os
import subprocess
import sys

from storyrunner.maps.dot import draw
from tests.helpers import STORIES
from tests.maps.samples import diagram_of
from tools.generate import generate


def test_chapters_are_clusters():
    assert draw(diagram_of(generate("book", 120))).source.count("subgraph cluster_") == 3


def test_the_same_story_gives_the_same_dot():
    script = (
        "import storyrunner, sys; print(ascii([storyrunner.graph(storyrunner.load(p)).source for p in sys.argv[1:]]))"
    )
    command = [sys.executable, "-c", script, *sorted(STORIES.glob("*.yaml"))]
    runs = [subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"]
    assert runs[0] == runs[1]
