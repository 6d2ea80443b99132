import json

import pytest

from storyrunner.findings.rule import all_rules, story_rules
from storyrunner.findings.rule_docs import rules_page
from tests.helpers import ROOT


@pytest.mark.parametrize("rule", story_rules().values(), ids=story_rules())
@pytest.mark.usefixtures("short_crawls")
def test_each_example_breaks_its_rule(command, write, rule):
    write({"a.yaml": rule.example.encode("cp1252" if rule.id == "encoding" else "utf-8"), "old/a.yaml": rule.earlier})
    budget = 0.05 if rule.id == "undecided" else 60
    against = ["--against=old/a.yaml"] * bool(rule.earlier)
    (story,) = json.loads(command("check", "a.yaml", "--budget", budget, "--format=json", *against).out)["stories"]
    found = {(finding["rule"], finding["severity"]) for finding in story["findings"]}
    assert (rule.id, rule.severity) in found
    assert {name for name, severity in found if severity == "error"} <= {rule.id}


def test_the_example_walkthrough_fails(command, write):
    write({"a.walk.yaml": all_rules()["walkthrough"].example})
    assert command("test", "a.walk.yaml").out.startswith("error[walkthrough]")


def test_the_page_of_rules_is_current():
    assert (ROOT / "docs" / "rules.md").read_text(encoding="utf-8") == rules_page(), "Run tools/rules_page.py."


def test_every_rule_is_listed_and_explained(command):
    listed = command("explain").out.split()
    for rule in all_rules().values():
        done = command("explain", rule.id)
        assert rule.id in listed
        assert done.status == 0
        assert all(
            "".join(part.split()) in "".join(done.out.split())
            for part in (rule.severity, rule.summary, rule.advice, rule.example)
        )


def test_a_rule_may_be_pasted_from_a_finding(command):
    assert command("explain", "error[dead-end]:") == command("explain", "dead-end")


def test_an_unknown_rule(command):
    done = command("explain", "dead_ned")
    assert (done.status, done.out) == (2, "")
    assert "Did you mean `dead-end`?" in done.err
