"""`storyrunner translate`."""

import os

import click

from storyrunner.cli import console
from storyrunner.cli.options import complete_story, language_argument
from storyrunner.findings.finding import Log, StoryError
from storyrunner.messages.languages import english_name
from storyrunner.project.stories import bundled_stories, find_story
from storyrunner.project.translations import file_for
from storyrunner.story import load, model_of
from storyrunner.support.memory import collector_skipped
from storyrunner.support.problems import Problem
from storyrunner.support.words import plural, printable
from storyrunner.translation.updating import update_file


@click.command(short_help="Write or update a translator's file.")
@click.argument("story", shell_complete=complete_story)
@click.argument("language", callback=language_argument)
def command(story: str, language: str) -> int:
    """Write the file that translates STORY into LANGUAGE, such as `es`, or update it after the story is edited.

    It is a gettext file beside the story, such as story.es.po, for Poedit, Weblate or any editor. An update keeps all
    of the translator's work. Play the result with `play --language`, and find its mistakes with `check`.
    """
    path, log = find_story(story), Log()
    if not os.path.exists(story) and path == bundled_stories().get(story):
        help = f"Copy `{path}`, with any files that it includes, to a folder of your own, and translate that."
        raise Problem(f"`{story}` is a bundled story, and a translation stands beside its story.", help)
    with collector_skipped():
        model = model_of(load(path))
        if language == model.language:
            help = "Name the language to translate it into. If the story is in another, say so with its key `language`."
            raise Problem(f"The story is in {english_name(language)} already.", help)
        file = file_for(path, language)
        try:
            update = update_file(model, language, file, log)
        except StoryError as error:
            console.report_findings(error.findings)
            raise Problem(f"`{file}` is left as it is.", "Mend that line, and run this again.", status=1) from None
    console.report_findings(log.findings)
    console.out(printable(str(update.progress)))
    if update.changed:
        console.out(f"Changed in the story, and marked fuzzy: {plural(update.changed, 'line')}.")
    if update.removed:
        console.out(f"Gone from the story, and kept as obsolete: {plural(update.removed, 'line')}.")
    return 0
