"""`storyrunner graph`."""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from storyrunner.cli import console
from storyrunner.cli.options import budget_option, complete_story, count_option, force_option
from storyrunner.maps.formats import FORMATS, format_of, render
from storyrunner.project.stories import find_story
from storyrunner.support.files import write_atomically
from storyrunner.support.overwriting import check_output
from storyrunner.support.problems import Problem
from storyrunner.support.words import printable, series

if TYPE_CHECKING:
    from storyrunner.maps.diagram import Diagram
    from storyrunner.story import Draft


@click.command(short_help="Draw a map of a story.")
@click.argument("story", shell_complete=complete_story)
@click.option("-o", "--output", metavar="FILE", type=click.Path(), help=f"Write {series([*FORMATS], 'or')}.")
@force_option("FILE")
@click.option("--around", metavar="STATE", help="Draw only the states near this one.")
@count_option("--depth", "N", "How many links away is near. The default is 2.", least=0)
@click.option("--chapter", metavar="NAME", help="Draw only this chapter.")
@click.option("--overview", is_flag=True, help="Draw the chapters or parts, without their states.")
@click.option("--brief", is_flag=True, help="Leave out conditions, effects, events and things.")
@click.option("--problems", is_flag=True, help="Mark what `check` finds, and the paths that lead there.")
@click.option("--odds", is_flag=True, help="Shade the states by how often they are reached.")
@budget_option(30, "Time allowed for each of the layout, the proof and the odds.")
def command(
    story: str,
    output: str | None,
    force: bool,
    around: str | None,
    depth: int | None,
    chapter: str | None,
    overview: bool,
    brief: bool,
    problems: bool,
    odds: bool,
    budget: float,
) -> int:
    """Draw a map of STORY, a file or a bundled story.

    The extension of FILE picks the format. Without -o, Graphviz's DOT goes to standard output.
    An earlier map is replaced, but any other file only with --force.
    """
    from storyrunner.findings.finding import StoryError
    from storyrunner.maps import views
    from storyrunner.maps.diagram_builder import build_diagram
    from storyrunner.maps.stamps import is_unedited_map, stamp
    from storyrunner.story import read_draft

    format = "dot" if output is None else format_of(output)
    path = find_story(story)
    draft = read_draft(path)
    if draft.model is None:
        raise StoryError(draft.findings)
    if output is not None:
        check_output(output, force, draft.model.files, "a map", is_unedited_map, verb="graph")
        if not os.path.isdir(os.path.dirname(output) or "."):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), output)
    diagram = build_diagram(draft.model)
    failed = draft.has_errors
    try:
        # A slip in a name is better reported before a long proof than after it.
        views.select(diagram, around, depth, chapter)
    except views.ViewError as error:
        raise Problem(error.message, error.help) from None
    with console.progress_line() as progress:
        if problems or format == "html":
            failed |= _mark_problems(diagram, path, draft, not problems, budget, progress) and problems
        if odds:
            _mark_odds(diagram, draft, budget, progress)
        if draft.has_errors:
            diagram.notes.append("The story has errors, so this map may be incomplete.")
        diagram = views.select(diagram, around, depth, chapter)
        if brief:
            views.abridge(diagram)
        content, notes = render(diagram, format, overview, budget, progress)
    if draft.has_errors:
        console.report_findings([finding for finding in draft.findings if finding.severity == "error"])
    if output is None:
        _print_dot(content)
        for note in diagram.notes:
            console.err(printable(f"note: {note}"))
    else:
        write_atomically(output, stamp(content, format))
        console.err(printable("\n".join([f"Wrote {output}.", *(f"note: {note}" for note in diagram.notes + notes)])))
    return int(failed)


def _mark_problems(
    diagram: Diagram, path: str, draft: Draft, quick: bool, seconds: float, progress: Callable[[str], None]
) -> bool:
    """Whether there are errors."""
    from storyrunner.checks.check import check_draft
    from storyrunner.maps.annotations import mark_problems

    report = check_draft(path, draft, quick, seconds, progress=progress)
    if report.findings or not quick:
        mark_problems(diagram, report)
    return any(finding.severity == "error" for finding in report.findings)


def _mark_odds(diagram: Diagram, draft: Draft, seconds: float, progress: Callable[[str], None]) -> None:
    if draft.has_errors:
        diagram.notes.append("There are no odds until the story's errors are mended.")
        return
    from storyrunner.ending_odds import TooLarge, odds
    from storyrunner.maps.annotations import mark_odds

    try:
        mark_odds(diagram, odds(draft.story(), budget=seconds, progress=progress))
    except TooLarge:
        diagram.notes.append("There are no odds: they need a larger `--budget`.")


def _print_dot(content: bytes) -> None:
    console.write_utf8()
    console.out(content.decode(), end="")
    if console.is_terminal(sys.stdout):
        console.err("note: This is Graphviz's DOT. For a picture, add `-o map.svg` or `-o map.html`.")
