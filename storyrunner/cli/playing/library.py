"""Offering the bundled stories."""

import re

from storyrunner.cli.console import Problem
from storyrunner.cli.playing.keyboard import Keyboard
from storyrunner.cli.playing.pages import BookPage
from storyrunner.cli.stories import bundled_stories
from storyrunner.prose.passages import say
from storyrunner.support.words import closest

_TITLE = re.compile(r"""^title: *(["']?)(.+?)\1 *$""", re.MULTILINE)


def choose_story(page: BookPage, keyboard: Keyboard) -> str | None:
    """The path of the story that the player picks, or None if they leave."""
    paths = bundled_stories()
    if not paths:
        raise Problem("There are no bundled stories.", "Name a story's file, as in `storyrunner play story.yaml`.")
    titles = {name: _title(path) or name for name, path in paths.items()}
    answers = {
        answer.casefold(): name
        for number, name in enumerate(paths, 1)
        for answer in (str(number), f"{number}.", name, titles[name])
    }
    page.tell(say("Which story would you like to read?", "heading"))
    setter = page.typesetter
    labels = [say(f"{title} ({name})") for name, title in titles.items()]
    page.write([[line for number, label in enumerate(labels, 1) for line in setter.choice(number, len(paths), label)]])
    while (line := keyboard.read(page.ask())) is not None:
        answer = " ".join(line.casefold().split())
        if answer.removeprefix("/") in ("0", "q", "quit", "exit"):
            break
        if meant := answer if answer in answers else closest(answer, answers) if len(answer) > 3 else None:
            return paths[answers[meant]]
        page.tell(say(f"Type a number from 1 to {len(paths)}, or quit.", "refusal"))
    return None


def _title(path: str) -> str | None:
    """Loading every story for its title would keep the reader waiting, and these stories are known to be tidy."""
    with open(path, encoding="utf-8") as stream:
        found = _TITLE.search(stream.read())
    return found[2] if found else None
