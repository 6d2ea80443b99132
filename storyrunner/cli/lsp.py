"""`storyrunner lsp`."""

import logging
import os
import sys

import click

from storyrunner.checks.check import DEFAULT_MEGABYTES, DEFAULT_SECONDS
from storyrunner.cli.options import budget_option, count_option


@click.command(short_help="Serve an editor, as a language server.")
@budget_option(DEFAULT_SECONDS, "Time for each proof.")
@count_option("--memory", "MB", f"Memory for each proof. The default is {DEFAULT_MEGABYTES}.", DEFAULT_MEGABYTES)
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)
def command(budget: float, memory: int) -> int:
    """Serve an editor over standard input and output, with the Language Server Protocol.

    The editor runs this itself. It then shows findings as you type, proves the story when you save,
    completes keys and names, and renames them.
    """
    from storyrunner.editor.features import create_server

    if sys.stdin.isatty():
        click.echo("Waiting for an editor, which should start this itself. Press Ctrl-D to stop.", err=True)
    # Every refusal would be logged with a traceback. The editor is told of real errors.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    # The protocol gets streams of its own, so nothing that a library or the proof's process prints can break it.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    create_server(budget, memory).start_io(requests, answers)
    return 0
