"""Writing the way to each finding as a walkthrough."""

import os
from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from pathlib import Path

from storyrunner.findings.finding import Finding
from storyrunner.project.stories import bundled_stories
from storyrunner.support.files import write_atomically
from storyrunner.support.overwriting import IsOurs, is_replaceable
from storyrunner.support.problems import Problem
from storyrunner.support.words import nfc
from storyrunner.walkthrough.writing import is_witness, save_note, story_reference, witness_text

_WALK, _SAVE = ".walk.yaml", ".save.json"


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
        stem = os.path.join(self.folder, self._names[story])
        names, save_names = (f"{stem}-{n}" for n in count(1)), (f"{stem}-save-{n}" for n in count(1))
        for finding in findings:
            if witness := finding.witness:
                if save := witness.save:
                    name = next(filter(_pair_may_be_replaced, save_names))
                    write_atomically(name + _SAVE, save.text)
                    witness = replace(witness, save=save._replace(file=name + _SAVE))
                else:
                    name = next(name for name in names if _may_be_replaced(name + _WALK, is_witness))
                reference = story_reference(story, name + _WALK, bundled_stories())
                write_atomically(name + _WALK, witness_text(finding, witness, reference))
                finding.witness = replace(witness, file=name + _WALK)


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


def _may_be_replaced(path: str, is_ours: IsOurs) -> bool:
    """An earlier witness may be, but never one that the writer has made or edited."""
    return (os.path.isfile(path) or not os.path.lexists(path)) and is_replaceable(path, is_ours)


def _pair_may_be_replaced(name: str) -> bool:
    """A save has no room for a stamp, so the walkthrough beside it holds its checksum."""

    def is_its_save(content: bytes) -> bool:
        return os.path.isfile(name + _WALK) and save_note(content).encode() in Path(name + _WALK).read_bytes()

    return _may_be_replaced(name + _WALK, is_witness) and _may_be_replaced(name + _SAVE, is_its_save)
