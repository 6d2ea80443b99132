"""Offering the bundled stories."""

import re
from typing import NamedTuple

from storyrunner.cli.playing.display import BookPage
from storyrunner.cli.playing.keyboard import Keyboard
from storyrunner.messages import message
from storyrunner.project.stories import bundled_stories
from storyrunner.rendering.paragraphs import say
from storyrunner.support.problems import Problem
from storyrunner.support.words import closest

_TITLE = re.compile(r"""^title: *(["']?)(.+?)\1 *$""", re.MULTILINE)
_BLURB = re.compile(r"# .*")


class _Cover(NamedTuple):
    title: str
    blurb: str
    """The comment on the file's first line."""


def choose_story(page: BookPage, keyboard: Keyboard) -> str | None:
    """The path of the story that the player picks, or None if they leave."""
    paths = bundled_stories()
    if not paths:
        raise Problem("There are no bundled stories.", "Name a story's file, as in `storyrunner play story.yaml`.")
    covers = {name: _cover(name, path) for name, path in paths.items()}
    answers = {
        answer.casefold(): name
        for number, name in enumerate(paths, 1)
        for answer in (str(number), f"{number}.", name, covers[name].title)
    }
    page.tell(say(message("picker.which_story"), "heading"))
    setter = page.typesetter
    page.write(
        setter.choice(number, len(covers), say(message("picker.story", title=title, name=name)))
        + setter.aside(say(blurb), indent=3)
        for number, (name, (title, blurb)) in enumerate(covers.items(), 1)
    )
    while (line := keyboard.read(page.ask())) is not None:
        answer = " ".join(line.casefold().split())
        if answer.removeprefix("/") in ("0", "q", "quit", "exit"):
            break
        if meant := answer if answer in answers else closest(answer, answers) if len(answer) > 3 else None:
            return paths[answers[meant]]
        page.tell(say(message("picker.pick_a_story", count=len(paths)), "refusal"))
    return None


def _cover(name: str, path: str) -> _Cover:
    """Loading every story for its title would keep the reader waiting, and these stories are known to be tidy."""
    with open(path, encoding="utf-8") as stream:
        text = stream.read()
    title, blurb = _TITLE.search(text), _BLURB.match(text)
    return _Cover(title[2] if title else name, blurb[0][2:].strip() if blurb else "")
