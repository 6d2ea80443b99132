"""`storyrunner import`: convert a Twine story."""

import click

from storyrunner.cli import console
from storyrunner.cli.options import force_option
from storyrunner.support.overwriting import check_output
from storyrunner.support.words import printable


@click.command(short_help="Convert a story from Twine.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False))
@click.option(
    "-o", "--output", metavar="STORY", required=True, type=click.Path(readable=False), help="The YAML file to write."
)
@click.option("--story", "name", metavar="TITLE", help="Which story to take, if the files hold several.")
@force_option("STORY, or a picture or sound beside it,")
def command(files: tuple[str, ...], output: str, name: str | None, force: bool) -> int:
    """Convert a story from Twine.

    FILE is a Twee file, a folder of them, a published Twine 2 page or a Twine archive. Harlowe and
    SugarCube macros are converted. Whatever is not stays in the story as a comment, and is listed.
    Pictures and sounds are put beside STORY. No script is run, and nothing is fetched.

    \b
    Example:
      storyrunner import "My Story.html" -o my-story.yaml
    """
    # Imported here so that `storyrunner --help`, which loads every command, stays quick.
    from storyrunner.twine.importer import convert
    from storyrunner.twine.reading.story_files import read_story
    from storyrunner.twine.report import lists, problems, summary

    check_output(output, force, files, verb="import")
    story = read_story(files, name)
    check_output(output, force, story.files, verb="import")  # Only now are the files of a folder known.
    result = convert(story)
    result.story.parsed.media.save(output, result.yaml, force)
    console.out(printable("\n".join(lists(result))))
    for line in problems(result):
        console.err(printable(line))
    console.out(printable("\n".join(summary(result, output))))
    return 1 if result.mistakes else 0
