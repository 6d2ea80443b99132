"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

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
