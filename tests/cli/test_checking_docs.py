"""The pages on checking and on walkthroughs show what the commands really print."""

import re

from tests.helpers import ROOT


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def test_the_examples_are_real(command, write):
    (story,), (walk,) = blocks("walkthroughs.md", "yaml"), blocks("walkthroughs.md", "yml")
    sessions = blocks("walkthroughs.md", "console") + blocks("checking.md", "console")

    def session(line):
        return f"$ storyrunner {line}\n{command(*line.split()).out}"

    write({"cell.yaml": story, "escape.walk.yaml": walk})
    assert session("check cell.yaml") in sessions
    assert [command("check", "cell.yaml", "--format=json").out] == blocks("checking.md", "json")
    assert session("test escape.walk.yaml --coverage") in sessions
    write({"escape.walk.yaml": walk.replace("luck: yes", "luck: no")})
    assert session("test escape.walk.yaml") in sessions
