"""The `storyrunner` command: finds the subcommand, and turns every failure into a message and a status."""

import gc
import io
import sys
from importlib import import_module
from keyword import iskeyword
from typing import NoReturn

import click

from storyrunner import __version__
from storyrunner.cli import console
from storyrunner.findings.finding import StoryError
from storyrunner.support.memory import collector_skipped
from storyrunner.support.problems import Problem, file_problem, internal_problem
from storyrunner.support.words import closest, printable

_COMMANDS = (
    "play",
    "new",
    "check",
    "test",
    "publish",
    "graph",
    "odds",
    "stats",
    "translate",
    "import",
    "rename",
    "explain",
    "schema",
    "lsp",
)


class _LazyGroup(click.Group):
    """Imports only the subcommand that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            if not ctx.resilient_parsing and (meant := closest(cmd_name, _COMMANDS)):
                ctx.fail(f"There is no command `{cmd_name}`. Did you mean `{meant}`?")
            return None
        module = f"{cmd_name}_" if iskeyword(cmd_name) else cmd_name
        with collector_skipped():
            command: click.Command = import_module(f"storyrunner.cli.{module}").command
        command.name = cmd_name
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="storyrunner")
def storyrunner() -> None:
    """Play, prove, weigh and draw choose-your-own-adventure stories.

    Start with `storyrunner play` to read one, or `storyrunner new NAME` to write one.
    """


def run(arguments: list[str] | None = None) -> int:
    """A subcommand gives its exit status by returning it."""
    console.prepare_streams()
    try:
        return int(storyrunner.main(arguments, prog_name="storyrunner", standalone_mode=False) or 0)
    except (KeyboardInterrupt, click.Abort):
        return 130
    except click.ClickException as error:
        shown = io.StringIO()
        error.show(shown)
        console.err(printable(shown.getvalue()), end="")
    except StoryError as error:
        console.report_findings(error.findings)
        return 1
    except Problem as problem:
        console.report_problem(problem)
        return problem.status
    except OSError as error:
        console.report_problem(file_problem(error))
    except MemoryError:
        console.report_problem(Problem("The computer ran out of memory.", "Close other programs, and try again."))
    except Exception as error:
        console.report_problem(internal_problem(error))
    return 2


def main() -> NoReturn:
    status = run()
    # Spares the last collection, which would go through a whole story only for the process to end.
    gc.freeze()
    sys.exit(status)
