"""Writing the way to each finding as a walkthrough."""

import os
from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from storyrunner.findings.finding import Finding
from storyrunner.project.stories import bundled_stories
from storyrunner.support.files import write_atomically
from storyrunner.support.overwriting import is_replaceable
from storyrunner.support.problems import Problem
from storyrunner.support.words import nfc
from storyrunner.walkthrough.writing import is_witness, story_reference, witness_text


class WitnessFolder:
    def __init__(self, folder: str, stories: list[str]) -> None:
        """Makes the folder now, so that a bad path is not found only after a long proof."""
        if os.path.exists(folder) and not os.path.isdir(folder):
            raise Problem(f"`{folder}` is a file.", "Give `--witnesses` the name of a folder.")
        os.makedirs(folder, exist_ok=True)
        self.folder = folder
        self._names = _distinct_names(stories)

    def write(self, story: str, findings: Iterable[Finding]) -> None:
        """Notes the file in each finding that has a witness. Raises OSError."""
        paths = (os.path.join(self.folder, f"{self._names[story]}-{number}.walk.yaml") for number in count(1))
        for finding in findings:
            if finding.witness:
                path = next(filter(_may_be_replaced, paths))
                reference = story_reference(story, path, bundled_stories())
                write_atomically(path, witness_text(finding, finding.witness, reference))
                finding.witness = replace(finding.witness, file=path)


def _distinct_names(stories: list[str]) -> dict[str, str]:
    """A story's own name, unless an earlier one has it. Some disks take no notice of capitals."""
    names: dict[str, str] = {}
    taken = set()
    for story in stories:
        folder, file = os.path.split(os.path.abspath(story))
        own = os.path.splitext(file)[0].lstrip(".")
        choices = [own, f"{os.path.basename(folder).lstrip('.')}-{own}"]
        while nfc(choices[0]).casefold() in taken:
            choices = choices[1:] or [f"{choices[0]}_{len(names) + 1}"]
        names[story] = choices[0]
        taken.add(nfc(choices[0]).casefold())
    return names


def _may_be_replaced(path: str) -> bool:
    """An earlier witness may be, but never one that the writer has made or edited."""
    return (os.path.isfile(path) or not os.path.lexists(path)) and is_replaceable(path, is_witness)
