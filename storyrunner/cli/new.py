"""`storyrunner new`."""

import click

from storyrunner.cli import console
from storyrunner.cli.options import force_option
from storyrunner.project.new_story import start_story
from storyrunner.support.files import for_shell
from storyrunner.support.words import printable


@click.command()
@click.argument("name")
@force_option("a story or walkthrough of that name")
def command(name: str, force: bool) -> int:
    """Start a story of your own.

    Writes NAME.yaml, a small story with notes on how it works, NAME.walk.yaml, which tests it, and the
    schema that lets an editor complete its keys. NAME may start with a folder. A schema that is there is
    kept: `storyrunner schema -o storyrunner.schema.json` brings it up to date.
    """
    written = start_story(name, force)
    story, walk = written[:2]
    purposes = ("your story", "a walkthrough that tests it", "lets your editor complete keys")
    commands = {
        f"play {for_shell(story)} --watch": "read it, and see each change as you save",
        f"check {for_shell(story)}": "find mistakes, and prove that no reader gets stuck",
        f"test {for_shell(walk)}": "run the walkthrough",
        f"graph {for_shell(story)} -o map.svg": "draw its map",
    }
    lines = ["Wrote", *_columns(dict(zip(written, purposes, strict=False))), "", f"Open {story} in an editor. Then"]
    lines += _columns({f"storyrunner {words}": f"# {purpose}" for words, purpose in commands.items()})
    console.out(printable("\n".join(lines)))
    return 0


def _columns(rows: dict[str, str]) -> list[str]:
    width = max(map(len, rows))
    return [f"  {first:<{width}}  {second}" for first, second in rows.items()]
