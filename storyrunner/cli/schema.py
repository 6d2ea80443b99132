"""`storyrunner schema`."""

import json

import click

from storyrunner.cli import console
from storyrunner.model.schema import story_schema


@click.command()
@click.option("--included", is_flag=True, help="Print the schema of a file that a story includes.")
def command(included: bool) -> None:
    """Print the JSON Schema of a story.

    With it, an editor completes keys and underlines mistakes as you type. Save it beside the story:

    \b
        storyrunner schema > story.schema.json

    Then make this the story's first line:

    \b
        # yaml-language-server: $schema=story.schema.json
    """
    console.out(json.dumps(story_schema(included), indent=2))
