"""The stories, the output and the links that the docs show are real."""

import re
from textwrap import indent
from typing import NamedTuple
from urllib.parse import unquote

import pytest

import storyrunner
from storyrunner.findings.rule import story_rules
from tests.helpers import ROOT, play

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
GUIDE = ROOT / "docs" / "guide.md"

_BLOCK = re.compile(
    r"(?:^<!--(?P<note>[^\n]*)-->\s*)?^(?P<fence>`{3,})(?P<language>\w*)\n(?P<text>.*?)^(?P=fence)$", re.M | re.S
)


class Block(NamedTuple):
    place: str
    language: str
    text: str
    faults: set[str]
    """The rules named in a comment just above it, such as `<!-- rule: dead-end -->`."""

    @property
    def is_story(self):
        return self.language == "yaml" and bool(re.search(r"^states:", self.text, re.M))


def blocks_in(page):
    text = page.read_text(encoding="utf-8")
    for found in _BLOCK.finditer(text):
        line = text.count("\n", 0, found.start("text"))
        faults = set(re.findall(r"[\w-]+", found["note"] or "")) & story_rules().keys()
        yield Block(f"{page.name}:{line}", found["language"], found["text"], faults)


def prose_of(page):
    return _BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def saved(block, folder, name="marrow.yaml"):
    (folder / name).write_text(block.text, encoding="utf-8")
    return folder / name


def each(blocks):
    return pytest.mark.parametrize("block", blocks, ids=lambda block: block.place)


# The page of rules is made from their definitions, and tested with them.
STORIES = [block for page in PAGES if page.name != "rules.md" for block in blocks_in(page) if block.is_story]
IN_GUIDE = list(blocks_in(GUIDE))


def test_the_examples_are_found():
    assert sum(block.is_story for block in IN_GUIDE) == GUIDE.read_text(encoding="utf-8").count("\nstates:\n")
    assert any(block.faults for block in STORIES)


@each([block for block in STORIES if not block.faults])
def test_a_story_loads_and_starts(block):
    turn = storyrunner.Game(storyrunner.loads(block.text), seed=0).turn
    assert turn.ok


@each([block for block in STORIES if block.faults])
def test_a_faulty_story_reports_its_rule(block, tmp_path):
    assert block.faults <= {finding.rule for finding in storyrunner.check(saved(block, tmp_path)).findings}


@each([block for block in IN_GUIDE if block.is_story and not block.faults])
def test_a_story_in_the_guide_is_fit_to_copy(block, tmp_path):
    report = storyrunner.check(saved(block, tmp_path))
    assert (report.proof, report.findings) == ("complete", [])


@each([block for block in IN_GUIDE if block.faults])
def test_the_guide_shows_what_check_prints(block, cli, tmp_path):
    saved(block, tmp_path)
    shown = IN_GUIDE[IN_GUIDE.index(block) + 1].text
    assert shown == "$ storyrunner check marrow.yaml\n" + cli("check", "marrow.yaml").stdout


def test_the_walkthrough_in_the_guide_fits_its_first_story(cli, tmp_path):
    saved(IN_GUIDE[0], tmp_path)
    walkthrough = next(block for block in IN_GUIDE if block.text.startswith("story:"))
    done = cli("test", saved(walkthrough, tmp_path, "marrow.walk.yaml"))
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("lines", "shown"),
    [
        (["Say good morning", "Laugh"], "holds the tent flap"),
        (["Say good morning", "Ask after hers", "Send it your regards"], "holds the tent flap"),
        (["Polish it", "Polish it some more"], "It creaks."),
        (["Polish it", "Walk round the house"], "You look again. The marrow is as bright as a bus."),
        (["Buy one", "stats"], "You have 1 penny."),
        (["Buy one", "Buy one", "stats"], "You have 0 pence, and many friends."),
        (["Tell him", "mrs pym"], "He looks over his shoulder."),
        (["Tell him", "big George", "Name a figure", "51"], "Big George takes first prize."),
        (["Tell him", "George", "Name a figure", "52"], "You and George win a ham."),
    ],
)
def test_a_story_in_the_guide_plays_as_it_says(lines, shown):
    block = next(block for block in IN_GUIDE if block.is_story and lines[0] in block.text)
    assert shown in " ".join(play(storyrunner.Game(storyrunner.loads(block.text), seed=0), *lines).text)


def test_the_pictures_in_the_guide_are_fit_to_copy(tmp_path):
    block = next(block for block in IN_GUIDE if "image:" in block.text)
    story = "flags: {first_prize: true}\nstates:\n  tent:\n" + indent(block.text + "ending: win\n", "    ")
    (tmp_path / "pictures").mkdir()
    (tmp_path / "pictures" / "marrow.png").touch()
    (tmp_path / "band.ogg").touch()
    assert storyrunner.check(saved(block._replace(text=story), tmp_path)).findings == []


def test_the_guide_shows_the_odds_of_the_gamebook():
    shown = next(block.text for block in IN_GUIDE if block.text.startswith("$ storyrunner odds barrow"))
    rows = re.findall(r"^(\w+) +(?:win|lose|neutral) +([\d.]+)%\D+([\d.]+)%", shown, re.M)
    endings = storyrunner.odds(storyrunner.load(ROOT / "stories" / "barrow.yaml")).endings
    assert {name for name, _, _ in rows} == endings.keys()
    for name, random, best in rows:
        figures = (endings[name].random * 100, endings[name].best * 100)
        assert (float(random), float(best)) == pytest.approx(figures, abs=0.05)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    broken = []
    for link in re.findall(r"\]\(([^)\s]+)[^)]*\)", re.sub(r"`[^`\n]*`", "", prose_of(page))):
        if re.match(r"[a-z]+:", link):
            continue
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and target.suffix == ".md" and anchor not in anchors_of(target)):
            broken.append(link)
    assert broken == []
