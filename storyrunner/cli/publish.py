"""`storyrunner publish`."""

import os
from pathlib import Path

import click

from storyrunner.checks.check import DEFAULT_MEGABYTES, DEFAULT_SECONDS, Report, check_draft
from storyrunner.cli import console
from storyrunner.cli.options import budget_option, complete_story, count_option
from storyrunner.findings.text_format import inert, summary
from storyrunner.project.stories import find_story
from storyrunner.story import model_of, read_draft
from storyrunner.support.files import for_shell, write_atomically
from storyrunner.support.memory import collector_skipped
from storyrunner.support.problems import Problem


@click.command(short_help="Make a web page that anyone can read.")
@click.argument("story", shell_complete=complete_story)
@click.option("-o", "--output", metavar="FILE", type=click.Path(), help="Write .html, or .zip for itch.io.")
@click.option("--style", metavar="FILE", type=click.Path(), help="Add your own CSS.")
@click.option("--force", is_flag=True, help="Publish even if the proof finds errors, or cannot rule them out.")
@click.option("--proofing", is_flag=True, help="Write a copy for an editor or a printer, with every sentence.")
@budget_option(DEFAULT_SECONDS, "Time for the proof.", allow_zero=True)
@count_option("--memory", "MB", f"Memory for the proof. The default is {DEFAULT_MEGABYTES}.", DEFAULT_MEGABYTES)
def command(
    story: str, output: str | None, style: str | None, force: bool, proofing: bool, budget: float, memory: int
) -> int:
    """Prove STORY, a file or a bundled story, and publish it as a web page that plays offline.

    A .html file holds its pictures and sounds. A .zip has an index.html, with them beside it. Without -o, the page is
    named after the story, in the present folder. An earlier page is replaced, but never any other file.

    The exit status is 1 if the story is refused for its errors, and 2 if a file cannot be used.
    """
    from storyrunner.publish.output import as_html, check_destination, is_zip

    path = find_story(story)
    output = Path(path).stem + ("-proof.html" if proofing else ".html") if output is None else output
    zipped = is_zip(output)
    if proofing and (zipped or style):
        raise click.UsageError("A proofing copy is one plain .html file, so it takes neither a .zip nor --style.")
    with collector_skipped():
        draft = read_draft(path)
        loaded = draft.story()
        inputs = [*model_of(loaded).files, *filter(None, [style])]
        check_destination(output, inputs)
        if proofing:
            from storyrunner.manuscript.proofing import proofing_copy

            content = as_html(proofing_copy(loaded))
        else:
            from storyrunner.publish.publication import Publication

            publication = Publication(loaded, zipped, style)
            with console.progress_line() as progress:
                report = check_draft(path, draft, False, budget, memory, progress)
            report.findings += publication.findings
            _judge(story, report, force)
            content = publication.content()
            for warning in publication.warnings:
                console.err(inert(f"warning: {warning}"))
    # The proof may have taken a minute, in which the file may have been edited.
    check_destination(output, inputs)
    write_atomically(output, content)
    console.err(inert(f"Wrote {output} ({max(len(content) // 1000, 1):,} kB)."))
    return 0


def _judge(story: str, report: Report, force: bool) -> None:
    """Errors are shown whole. Warnings are for `check` to explain."""
    errors = [finding for finding in report.findings if finding.severity == "error"]
    console.report_findings(errors)
    console.err(inert(f"{os.path.basename(report.path)}: {summary(report.findings)}. {report.coverage}"))
    if errors and not force:
        help = "Mend the errors, or add `--force` to publish the story as it is."
        raise Problem("The story is not published.", help, status=1)
    if len(errors) < len(report.findings):
        console.err(inert(f"note: `storyrunner check {for_shell(story)}` explains the warnings."))
    if errors:
        console.err("warning: It is published with its errors, which readers may meet.")
