"""`storyrunner odds`: how likely each ending is."""

import shutil
import sys
import time

import click

from storyrunner.cli import console
from storyrunner.cli.options import budget_option, complete_story
from storyrunner.project.file_kinds import has_walkthrough_name, looks_like_a_walkthrough, text_of
from storyrunner.project.stories import find_story
from storyrunner.story import Story, read_draft
from storyrunner.support.files import for_shell
from storyrunner.support.problems import Problem


@click.command(short_help="Work out how likely each ending is.")
@click.argument("story", shell_complete=complete_story)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@click.option("--fractions", is_flag=True, help="Give true fractions, such as 244/495.")
@click.option("--states", is_flag=True, help="List every state with how often it is reached, and every cause of death.")
@budget_option(60, "Time allowed. If exact odds would take longer, they are sampled.")
def command(story: str, as_json: bool, fractions: bool, states: bool, budget: float) -> int:
    """Work out how likely each ending of STORY is, for a reader who picks at random and for the best play."""
    from storyrunner.cli import odds_report
    from storyrunner.ending_odds import TooLarge, odds

    deadline = time.monotonic() + budget
    loaded = _load(find_story(story))
    seconds = max(deadline - time.monotonic(), 1e-6)
    with console.progress_line() as progress:
        try:
            found = odds(loaded, budget=seconds, fractions=fractions, progress=progress)
        except TooLarge as error:
            help = "Leave out `--fractions` to get decimals, or" if fractions else "Try a smaller part of it, or"
            raise Problem(str(error), f"{help} allow more time with `--budget`.", status=1) from None
        # A true fraction can have more digits than Python prints unasked.
        sys.set_int_max_str_digits(0)
        if as_json:
            try:
                text = odds_report.as_json(found, states)
            except TooLarge as error:
                help = "Leave out `--states`, or allow more time with `--budget`."
                raise Problem(str(error), help, status=1) from None
        else:
            look = odds_report.Look(
                shutil.get_terminal_size().columns, console.wants_colour(sys.stdout), _can_draw_bars()
            )
            text = odds_report.as_table(found, loaded.title or story, states, look)
    console.out(text)
    return 0


def _load(path: str) -> Story:
    draft = read_draft(path)
    if draft.has_errors and (has_walkthrough_name(path) or looks_like_a_walkthrough(text_of(path) or "")):
        help = f"Name the story that it plays, or run it with `storyrunner test {for_shell(path)}`."
        raise Problem(f"`{path}` is a walkthrough, not a story.", help, status=1)
    return draft.story()


def _can_draw_bars() -> bool:
    return (getattr(sys.stdout, "encoding", None) or "").lower().startswith("utf")
