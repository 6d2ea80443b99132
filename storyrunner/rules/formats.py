"""Findings for programs: GitHub's workflow commands, and SARIF 2.1.0."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from storyrunner import __version__
from storyrunner.rules.definitions import RULES
from storyrunner.rules.finding import Finding
from storyrunner.rules.text import witness_lines
from storyrunner.support.words import printable

FORMATS = ("text", "json", "github", "sarif")


def github_line(finding: Finding) -> str:
    properties = {
        "file": _from_here(finding.file),
        "line": str(finding.line),
        "col": str(finding.column),
        "title": finding.rule,
    }
    listed = ",".join(
        f"{name}={_escape(value).replace(':', '%3A').replace(',', '%2C')}" for name, value in properties.items()
    )
    return f"::{finding.severity} {listed}::{_escape(_full_text(finding))}"


def _escape(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _full_text(finding: Finding) -> str:
    way = witness_lines(finding.witness) if finding.witness else []
    return "\n".join((finding.message, *way, f"help: {finding.help}"))


def _from_here(file: str) -> str:
    """Code hosts match findings to files by their path in the repository."""
    path = Path(os.path.abspath(file))
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else Path(file)).as_posix()


def sarif(findings: list[Finding]) -> dict[str, Any]:
    rules = [
        {
            "id": rule.id,
            "shortDescription": {"text": rule.summary},
            "help": {"text": rule.advice},
            "defaultConfiguration": {"level": rule.severity},
        }
        for rule in RULES.values()
    ]
    run = {
        "tool": {"driver": {"name": "storyrunner", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(finding) for finding in findings],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _sarif_result(finding: Finding) -> dict[str, Any]:
    path = _from_here(finding.file)
    location = {
        "artifactLocation": {"uri": Path(path).as_uri() if os.path.isabs(path) else quote(os.fsencode(path))},
        "region": {"startLine": finding.line, "startColumn": finding.column},
    }
    # In a SARIF message, square brackets make a link.
    text = _full_text(finding).replace("[", "\\[").replace("]", "\\]")
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": text},
        "locations": [{"physicalLocation": location}],
    }
