"""`storyrunner explain`."""

import click

from storyrunner.cli import console
from storyrunner.findings.rule import all_rules
from storyrunner.findings.rule_docs import explanation, rule_list
from storyrunner.support.problems import Problem
from storyrunner.support.words import closest, code


def _complete_rule(context: click.Context, parameter: click.Parameter, begun: str) -> list[str]:
    return [rule for rule in all_rules() if rule.startswith(begun)]


@click.command()
@click.argument("rule", required=False, shell_complete=_complete_rule)
def command(rule: str | None) -> int:
    """Say what a rule means and how to fix it, with an example.

    RULE is the word in square brackets in a finding, such as dead-end. With no RULE, list them all.
    """
    if rule is None:
        console.out(rule_list())
        return 0
    # People paste the whole of `error[dead-end]:`.
    name = rule.rpartition("[")[2].strip("]: ").lower()
    if name not in all_rules():
        meant = closest(name, all_rules())
        help = f"Did you mean `{meant}`?" if meant else "`storyrunner explain` lists the rules."
        raise Problem(f"There is no rule {code(rule)}.", help)
    console.out(explanation(all_rules()[name]))
    return 0
