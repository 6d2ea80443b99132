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
from storyrunner.project.stories import find_story
from storyrunner.support.files import write_atomically
from storyrunner.support.overwriting import check_output
from storyrunner.support.problems import Problem
from storyrunner.support.words import closest, code, printable, series

if TYPE_CHECKING:
    from storyrunner.maps.chart import Chart
    from storyrunner.story import Draft

_FORMATS = {
    ".svg": "svg",
    ".png": "png",
    ".pdf": "pdf",
    ".html": "html",
    ".mmd": "mermaid",
    ".txt": "outline",
    ".dot": "dot",
    ".gv": "dot",
}
_LIKELY_MEANT = {".jpg": ".png", ".jpeg": ".png", ".gif": ".png", ".md": ".mmd", ".mermaid": ".mmd", ".text": ".txt"}
_SMALLER_MAPS = "For every state in detail, write a `.html` map, or draw less with `--chapter` or `--around`."


@click.command(short_help="Draw a map of a story.")
@click.argument("story", shell_complete=complete_story)
@click.option("-o", "--output", metavar="FILE", type=click.Path(), help=f"Write {series([*_FORMATS], 'or')}.")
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
    from storyrunner.maps.charting import survey
    from storyrunner.maps.stamps import is_unedited_map, stamp
    from storyrunner.story import read_draft

    format = "dot" if output is None else _format_of(output)
    path = find_story(story)
    draft = read_draft(path)
    if draft.model is None:
        raise StoryError(draft.findings)
    if output is not None:
        check_output(output, force, draft.model.files, "a map", is_unedited_map, verb="graph")
        if not os.path.isdir(os.path.dirname(output) or "."):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), output)
    chart = survey(draft.model)
    failed = draft.has_errors
    try:
        # A slip in a name is better reported before a long proof than after it.
        views.select(chart, around, depth, chapter)
    except views.ViewError as error:
        raise Problem(error.message, error.help) from None
    with console.progress_line() as progress:
        if problems or format == "html":
            failed |= _mark_problems(chart, path, draft, not problems, budget, progress) and problems
        if odds:
            _mark_odds(chart, draft, budget, progress)
        if draft.has_errors:
            chart.notes.append("The story has errors, so this map may be incomplete.")
        chart = views.select(chart, around, depth, chapter)
        if brief:
            views.abridge(chart)
        content, notes = _written(chart, format, overview, budget, progress)
    if draft.has_errors:
        console.report_findings([finding for finding in draft.findings if finding.severity == "error"])
    if output is None:
        _print_dot(content)
        for note in chart.notes:
            console.err(printable(f"note: {note}"))
    else:
        write_atomically(output, stamp(content, format))
        console.err(printable("\n".join([f"Wrote {output}.", *(f"note: {note}" for note in chart.notes + notes)])))
    return int(failed)


def _format_of(output: str) -> str:
    stem, extension = os.path.splitext(output)
    if extension.lower() in _FORMATS:
        return _FORMATS[extension.lower()]
    if os.path.isdir(output):
        raise Problem(f"`{output}` is a folder.", f"Name a file in it, such as `{os.path.join(output, 'map.svg')}`.")
    meant = _LIKELY_MEANT.get(extension.lower()) or closest(extension, _FORMATS)
    guess = f"Did you mean `{stem}{meant}`? " if meant else ""
    problem = f"{code(extension)} is not a format for maps." if extension else f"`{output}` has no extension."
    raise Problem(problem, f"{guess}End the name with {series([*_FORMATS], 'or')}.")


def _mark_problems(
    chart: Chart, path: str, draft: Draft, quick: bool, seconds: float, progress: Callable[[str], None]
) -> bool:
    """Whether there are errors."""
    from storyrunner.checks.check import check_draft
    from storyrunner.maps.annotations import mark_problems

    report = check_draft(path, draft, quick, seconds, progress=progress)
    if report.findings or not quick:
        mark_problems(chart, report)
    return any(finding.severity == "error" for finding in report.findings)


def _mark_odds(chart: Chart, draft: Draft, seconds: float, progress: Callable[[str], None]) -> None:
    if draft.has_errors:
        chart.notes.append("There are no odds until the story's errors are mended.")
        return
    from storyrunner.ending_odds import TooLarge, odds
    from storyrunner.maps.annotations import mark_odds

    try:
        mark_odds(chart, odds(draft.story(), budget=seconds, progress=progress))
    except TooLarge:
        chart.notes.append("There are no odds: they need a larger `--budget`.")


def _written(
    chart: Chart, format: str, as_overview: bool, seconds: float, progress: Callable[[str], None]
) -> tuple[bytes, list[str]]:
    """The map, and how it falls short."""
    from storyrunner.maps import dot, graphviz_process, mermaid, outline, pictures, views

    if format == "html":
        from storyrunner.maps.page import page

        return page(chart, as_overview).encode(), []
    if as_overview:
        chart = views.overview(chart)
    if format == "outline":
        return outline.outline(chart).encode(), []
    if format == "dot":
        return dot.draw(chart, pictures.best_layout(chart)).source.encode(), []
    if format == "mermaid":
        text = mermaid.mermaid(chart)
        too_large = "This is more than Mermaid draws by default. Try `--brief`, `--chapter` or `--overview`."
        return text.encode(), [] if mermaid.fits(chart, text) else [too_large]
    try:
        content, notes = pictures.picture(chart, format, seconds, progress)
    except graphviz_process.NoGraphviz as error:
        raise Problem(
            str(error), f"{graphviz_process.HOW_TO_INSTALL} Or write a `.html` map, which needs none."
        ) from None
    except graphviz_process.LayoutError as error:
        raise Problem(f"The layout {error}.", "Write a `.html` map, which needs no Graphviz.") from None
    return content, [*notes, _SMALLER_MAPS] if notes else []


def _print_dot(content: bytes) -> None:
    console.write_utf8()
    console.out(content.decode(), end="")
    if console.is_terminal(sys.stdout):
        console.err("note: This is Graphviz's DOT. For a picture, add `-o map.svg` or `-o map.html`.")
