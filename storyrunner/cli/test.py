"""`storyrunner test`."""

import glob
import os

import click

from storyrunner.cli import console
from storyrunner.cli.stories import bundled_stories
from storyrunner.rules.text import format_finding
from storyrunner.walkthrough.suite import Suite


@click.command()
@click.argument("paths", nargs=-1, required=True)
@click.option("--coverage", is_flag=True)
def command(paths: tuple[str, ...], coverage: bool) -> int:
    """Run walkthroughs."""
    suite, status = Suite(bundled_stories()), 0
    for given in paths:
        for path in sorted(glob.glob(given + "/**/*.walk.yaml", recursive=True)) if os.path.isdir(given) else [given]:
            result = suite.run(path)
            for finding in result.findings:
                console.out(format_finding(finding))
            console.out(f"{'passed' if result.passed else 'FAILED'} {path}")
            status |= not result.passed
    for path, tallies in suite.coverage().items() if coverage else ():
        for kind, tally in tallies.items():
            for gap in tally.missed:
                console.out(f"{kind} {gap.place} {gap.name}")
    return status
