"""Where a story's translations are: `story.es.po`, beside `story.yaml`."""

import os

from storyrunner.messages.languages import language_tag
from storyrunner.model.story import Model
from storyrunner.project.stories import STORY_SUFFIXES
from storyrunner.support.files import is_one_of, names_in


def translation_files(story_path: str) -> dict[str, str]:
    """Their paths, by the tags of their languages. Editors write `pt_BR` for `pt-BR`."""
    folder, stem = os.path.split(os.path.splitext(story_path)[0])
    found: dict[str, str] = {}
    for name in names_in(folder):
        if name.startswith(f"{stem}.") and name.lower().endswith(".po"):
            path, language = os.path.join(folder, name), language_tag(name[len(stem) + 1 : -len(".po")])
            if language and os.path.isfile(path):
                found.setdefault(language, path)
    return found


def translations_of(model: Model) -> dict[str, str]:
    """A story that was given as text has none, and a file in the story's own language is no translation."""
    files = translation_files(model.files[0]) if os.path.isfile(model.files[0]) else {}
    return {language: path for language, path in files.items() if language != model.language}


def stories_of(path: str) -> list[str]:
    """Those that a .po file translates."""
    stem = os.path.splitext(os.path.splitext(path)[0])[0]
    stories = filter(os.path.isfile, (stem + suffix for suffix in STORY_SUFFIXES))
    return [story for story in stories if is_one_of(path, translation_files(story).values())]


def file_for(story_path: str, language: str) -> str:
    return translation_files(story_path).get(language) or f"{os.path.splitext(story_path)[0]}.{language}.po"
