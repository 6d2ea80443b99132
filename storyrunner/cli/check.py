"""`storyrunner check`."""

import json
import sys

import click

from storyrunner.checker.check import DEFAULT_SECONDS, check_draft
from storyrunner.cli import console
from storyrunner.cli.stories import find_story
from storyrunner.rules.text import format_finding
from storyrunner.story import read_draft


@click.command()
@click.argument("paths", nargs=-1, required=True)
@click.option("--format", "form", default="text")
@click.option("--strict", is_flag=True)
@click.option("--quick", is_flag=True)
@click.option("--budget", default=DEFAULT_SECONDS)
def command(paths: tuple[str, ...], form: str, strict: bool, quick: bool, budget: float) -> int:
    """Validate and prove stories."""
    reports = [check_draft(path, read_draft(find_story(path)), quick, budget) for path in paths]
    findings = [finding for report in reports for finding in report.findings]
    if form == "json":
        console.out(json.dumps({"stories": [report.to_json() for report in reports]}))
    for finding in findings if form == "text" else ():
        console.out(format_finding(finding, console.wants_colour(sys.stdout)) + "\n")
    return int(any(strict or finding.severity == "error" for finding in findings))
