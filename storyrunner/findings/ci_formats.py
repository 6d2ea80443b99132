"""Findings for programs: JSON, GitHub's workflow commands, and SARIF 2.1.0."""

import json
import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from storyrunner import __version__
from storyrunner.findings.finding import Finding
from storyrunner.findings.rule import all_rules
from storyrunner.findings.text_format import LOG_COMMAND, inert, witness_lines


def json_text(data: dict[str, Any]) -> str:
    """ASCII, and with nothing in it that a CI log would obey. The data is unchanged."""
    return LOG_COMMAND.sub(r"#\\u0023", json.dumps(data, indent=2))


def github_line(finding: Finding) -> str:
    properties = {
        "file": _in_repository(finding.file),
        "line": str(finding.line),
        "col": str(finding.column),
        "title": finding.rule,
    }
    listed = ",".join(
        f"{name}={_escape(value).replace(':', '%3A').replace(',', '%2C')}" for name, value in properties.items()
    )
    return inert(f"::{finding.severity} {listed}::{_escape(_full_text(finding))}")


def _escape(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _full_text(finding: Finding) -> str:
    way = witness_lines(finding.witness) if finding.witness else []
    return "\n".join((finding.message, *way, f"help: {finding.help}"))


def _in_repository(file: str) -> str:
    """Code hosts match findings to files by their path from the top of the repository."""
    path = Path(os.path.abspath(file))
    for top in filter(None, (os.environ.get("GITHUB_WORKSPACE"), os.getcwd())):
        if path.is_relative_to(top):
            return path.relative_to(top).as_posix()
    return Path(file).as_posix()


def sarif(findings: list[Finding], is_whole: bool = True) -> dict[str, Any]:
    """`is_whole` is false if some file could not be checked, so that its old findings are not taken as fixed."""
    rules = [
        {
            "id": rule.id,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": f"{rule.summary} {rule.advice}"},
            "help": {"text": rule.advice},
            "defaultConfiguration": {"level": rule.severity},
        }
        for rule in all_rules().values()
    ]
    run = {
        "tool": {"driver": {"name": "storyrunner", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": is_whole}],
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(finding) for finding in findings],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _sarif_result(finding: Finding) -> dict[str, Any]:
    path, place = _in_repository(finding.file), finding.place
    region = {"startLine": finding.line, "startColumn": finding.column}
    if width := len(place.source.line_text(place.line)[place.column - 1 :][: max(0, place.end - place.start)]):
        region["endColumn"] = finding.column + width
    uri = Path(path).as_uri() if os.path.isabs(path) else quote(os.fsencode(path))
    # In a SARIF message, braces make a placeholder and `[words](target)` makes a link.
    text = _full_text(finding).replace("{", "{{").replace("}", "}}").replace("](", "] (")
    return {
        "ruleId": finding.rule,
        "ruleIndex": list(all_rules()).index(finding.rule),
        "level": finding.severity,
        "message": {"text": text},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
    }
