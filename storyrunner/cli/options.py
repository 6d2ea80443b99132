"""Options that several commands share."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from storyrunner.project.stories import bundled_stories, story_files

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

Command = TypeVar("Command", bound=Callable[..., Any])

# Timers overflow on much more, and nobody waits for longer.
_LONGEST = 1e6


def budget_option(default: float, help: str, allow_zero: bool = False) -> Callable[[Command], Command]:
    def checked(context: click.Context, parameter: click.Parameter, seconds: float) -> float:
        if not (seconds > 0 or (allow_zero and seconds == 0)):
            raise click.BadParameter("Give a time in seconds, as in `--budget 60`.")
        return min(seconds, _LONGEST)

    shown = f"{help} The default is {default:g}."
    return click.option("--budget", type=float, default=default, metavar="SECONDS", callback=checked, help=shown)


def count_option(
    name: str, metavar: str, help: str, default: int | None = None, least: int = 1
) -> Callable[[Command], Command]:
    """In place of click's IntRange, which speaks of `x>=1`."""

    def checked(context: click.Context, parameter: click.Parameter, count: int | None) -> int | None:
        if count is not None and count < least:
            raise click.BadParameter(f"Give a whole number, {least} or more.")
        return count

    return click.option(name, type=int, default=default, metavar=metavar, callback=checked, help=help)


def force_option(metavar: str) -> Callable[[Command], Command]:
    return click.option("--force", is_flag=True, help=f"Replace {metavar}, whatever it holds.")


def complete_story(context: click.Context, parameter: click.Parameter, begun: str) -> list["CompletionItem"]:
    from click.shell_completion import CompletionItem

    folder = os.path.dirname(begun)
    names = [*bundled_stories(), *(os.path.join(folder, file) for file in story_files(folder))]
    return [CompletionItem(name) for name in names if name.startswith(begun)] or [CompletionItem(begun, type="file")]


def language_argument(context: click.Context, parameter: click.Parameter, written: str | None) -> str | None:
    if written is None:
        return None
    from storyrunner.messages.languages import language_tag

    if not (tag := language_tag(written)):
        raise click.BadParameter(f"`{written}` is not a language. Give its tag, such as `es` or `pt-BR`.")
    return tag


def language_option(help: str) -> Callable[[Command], Command]:
    return click.option("--language", metavar="LANGUAGE", callback=language_argument, help=help)
