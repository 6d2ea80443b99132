"""What `check` and `test` share: writing their results in the format that was asked for."""

import sys
from typing import Any

import click

from storyrunner.cli import console
from storyrunner.findings.finding import Finding
from storyrunner.findings.text_format import format_finding, inert
from storyrunner.support.problems import Problem

format_option = click.option(
    "--format",
    "form",
    type=click.Choice(("text", "json", "github", "sarif"), case_sensitive=False),
    default="text",
    metavar="FORMAT",
    help="text for people (the default), json for scripts, github for annotations, sarif for code scanning.",
)


class Reporter:
    """Text and annotations are written as they come, and JSON and SARIF at the end."""

    def __init__(self, form: str) -> None:
        self.form = form
        self.status = 0
        self._kept: list[Finding] = []
        self._has_spoken = False
        if form == "github":
            # GitHub reads its commands as UTF-8, on Windows too.
            console.write_utf8()

    def problem(self, problem: Problem) -> None:
        console.report_problem(Problem(inert(problem.message), inert(problem.help)))
        self.status = 2

    def findings(self, findings: list[Finding]) -> None:
        if self.form == "text":
            colour = console.wants_colour(sys.stdout)
            if findings and self._has_spoken:
                console.out()
            console.out("".join(f"{format_finding(finding, colour)}\n\n" for finding in findings), end="")
        elif self.form == "github":
            from storyrunner.findings.ci_formats import github_line

            console.out("".join(f"{github_line(finding)}\n" for finding in findings), end="")
        elif self.form == "sarif":
            self._kept += findings

    def verdict(self, passed: bool, words: str, name: str = "") -> None:
        self.status = max(self.status, 0 if passed else 1)
        self.say(f"{name or ('passed' if passed else 'FAILED')} {words}")

    def say(self, line: str) -> None:
        """A line for people, which must not start with a story's own text. A CI log shows it too."""
        self._has_spoken = True
        if self.form == "text":
            console.out(inert(line))
        elif self.form != "json":
            console.err(inert(line))

    def finish(self, document: dict[str, Any]) -> int:
        """Takes the result as JSON data, and gives the exit status."""
        if self.form == "sarif":
            from storyrunner.findings.ci_formats import sarif

            document = sarif(self._kept, self.status < 2)
        if self.form in ("json", "sarif"):
            from storyrunner.findings.ci_formats import json_text

            console.out(json_text(document))
        return self.status
