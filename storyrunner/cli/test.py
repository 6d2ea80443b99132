"""`storyrunner test`."""

from typing import Any

import click

from storyrunner.cli.options import language_option
from storyrunner.cli.reporting import Reporter, format_option
from storyrunner.project.search import WalkthroughSearch
from storyrunner.project.stories import bundled_stories
from storyrunner.support.problems import Problem, file_problem
from storyrunner.support.words import plural, series
from storyrunner.walkthrough.coverage import Tally
from storyrunner.walkthrough.suite import Result, Suite

_MISSED = {
    "states": "state never entered",
    "options": "option never picked",
    "events": "event never fired",
    "endings": "ending never reached",
}


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...", type=click.Path(readable=False))
@format_option
@click.option("--coverage", is_flag=True, help="Name the states, options, events and endings that none reaches.")
@language_option("Play the original and this translation only. The default is every translation.")
def command(paths: tuple[str, ...], form: str, coverage: bool, language: str | None) -> int:
    """Run walkthroughs: scripted plays that say what must happen.

    A PATH is a walkthrough, or a folder of files named `*.walk.yaml`. To make one, play a story with
    `--record FILE`.

    The exit status is 1 if a walkthrough fails, and 2 if a file cannot be read.
    """
    reporter, search, suite = Reporter(form), WalkthroughSearch(paths), Suite(bundled_stories(), language)
    for problem in search.problems:
        reporter.problem(problem)
    results: list[Result] = []
    shown: set[int] = set()
    for target in search.targets:
        try:
            result = suite.run(target.path)
        except (OSError, Problem) as error:
            reporter.problem(error if isinstance(error, Problem) else file_problem(error))
            continue
        results.append(result)
        # A story that does not load fails each of its walkthroughs with the very same findings.
        reporter.findings([finding for finding in result.findings if id(finding) not in shown])
        shown.update(map(id, result.findings))
        reporter.verdict(result.passed, f"{result.path}: {_closing_words(result)}")
    if len(search.targets) > 1:
        reporter.say(f"{sum(result.passed for result in results):,} of {len(search.targets):,} walkthroughs passed.")
    document: dict[str, Any] = {"walkthroughs": [result.to_json() for result in results]}
    if coverage:
        covered = suite.coverage()
        for story, tallies in covered.items():
            _show_coverage(reporter, story, tallies)
        document["coverage"] = [
            {"story": story, **{kind: tally.to_json() for kind, tally in tallies.items()}}
            for story, tallies in covered.items()
        ]
    return reporter.finish(document)


def _closing_words(result: Result) -> str:
    if result.passed:
        return (
            plural(result.steps, "step") + f", in {series(result.translations)} too" * bool(result.translations) + "."
        )
    if result.stopped_at is None:
        return "it could not be played."
    return f"at step {result.stopped_at:,} of {result.steps:,}." if result.stopped_at else "at the opening."


def _show_coverage(reporter: Reporter, story: str, tallies: dict[str, Tally]) -> None:
    counts = [
        f"{tally.total - len(tally.missed):,} of {plural(tally.total, kind.removesuffix('s'))}"
        for kind, tally in tallies.items()
        if tally.total
    ]
    reporter.say("")
    reporter.say(f"Coverage of {story}: {series(counts)}.")
    for kind, tally in tallies.items():
        for gap in tally.missed:
            reporter.say(f"  {_MISSED[kind]}: {gap.words} ({gap.place})")
