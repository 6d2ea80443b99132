"""`storyrunner schema`."""

import json

import click

from storyrunner.cli import console
from storyrunner.cli.options import force_option
from storyrunner.model.schema import story_schema
from storyrunner.support.files import write_atomically
from storyrunner.support.overwriting import check_output
from storyrunner.support.words import printable


@click.command()
@click.option("-o", "--output", metavar="FILE", type=click.Path(readable=False), help="Write it to this file.")
@click.option("--included", is_flag=True, help="Give the schema of a file that a story includes.")
@force_option("FILE")
def command(output: str | None, included: bool, force: bool) -> None:
    """Print the JSON Schema of a story.

    With it, an editor completes keys and underlines mistakes as you type. Save it beside the story:

    \b
        storyrunner schema -o story.schema.json

    Then make this the story's first line:

    \b
        # yaml-language-server: $schema=story.schema.json
    """
    text = json.dumps(story_schema(included), indent=2)
    if output is None:
        console.out(text)
        return
    check_output(output, force, what="a schema", is_ours=_is_our_schema)
    write_atomically(output, text + "\n")
    console.err(printable(f"Wrote {output}."))


def _is_our_schema(content: bytes) -> bool:
    try:
        found = json.loads(content)
    except (ValueError, RecursionError):
        return False
    return isinstance(found, dict) and any(
        found.keys() == ours.keys() and found["title"] == ours["title"] for ours in map(story_schema, (False, True))
    )
