import re
import subprocess
import sys

from storyrunner.findings.rule import all_rules
from tests.helpers import ROOT


def modules_after(code):
    script = f"import sys, storyrunner; {code}; print(*sys.modules)"
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()


def test_each_module_is_named_after_its_rule_and_no_two_share_a_rank():
    modules = {path.stem for path in (ROOT / "storyrunner" / "checks" / "rules").glob("[!_]*.py")}
    assert modules == {id.replace("-", "_") for id in all_rules()}
    assert len({rule.rank for rule in all_rules().values()}) == len(modules)


def test_a_clean_story_loads_without_the_rules():
    assert "storyrunner.checks" not in modules_after("storyrunner.loads('states: {a: {ending: win}}')")


def test_the_rules_import_nothing_heavy():
    modules = modules_after("from storyrunner.findings.rule import all_rules; all_rules()")
    assert "storyrunner.checks.rules.trap" in modules
    assert not [
        name for name in modules if re.match(r"numpy|transitions|storyrunner\.(analysis|compiler|runtime)", name)
    ]
