"""The README shows what the commands really give."""

import storyrunner
from tests.helpers import ROOT

EXAMPLES = ROOT / "docs" / "examples"
README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_its_story_and_output_are_real(cli):
    assert (EXAMPLES / "well.yaml").read_text(encoding="utf-8") in README
    assert f"$ storyrunner check well.yaml\n{cli('check', 'well.yaml', cwd=EXAMPLES).stdout}```" in README


def test_its_python_runs(monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    names = {}
    exec(README.split("```python\n")[1].split("```")[0], names)
    assert names["game"].turn.values == {"rope": True}
    assert round(storyrunner.odds(names["story"]).endings["home"].random, 9) == 0.99
