"""The rules in words: for `explain`, and as the page in the docs."""

import textwrap

from storyrunner.findings.rule import Rule, all_rules

_WIDTH = 79

_TITLES = {
    "file": "Rules about the file",
    "play": "Rules about play",
    "update": "Rules about updates",
    "walkthrough": "Walkthroughs",
    "translation": "Translations",
}
_EXAMPLES = {"walkthrough": "This walkthrough fails:", "translation": "This Spanish .po file breaks the rule:"}

_INTRODUCTION = """\
<!-- Made by tools/rules_page.py from storyrunner/checks/rules/. Edit the rules there, not this page. -->

# Rules

Each finding of [`check`](checking.md) names one of these rules, and `storyrunner explain RULE` prints its entry.
An error fails the check, and with `--strict` so does a warning. The rules about play hold for every choice and
every roll; `--quick` reports only the cases of them that the links alone show.
"""


def _groups() -> dict[str, list[Rule]]:
    return {title: [rule for rule in all_rules().values() if rule.about == about] for about, title in _TITLES.items()}


def rule_list() -> str:
    lines = []
    for title, rules in _groups().items():
        lines += ["", title]
        for rule in rules:
            start = f"  {rule.id:<16} {rule.severity:<8} "
            lines += textwrap.wrap(rule.summary, _WIDTH, initial_indent=start, subsequent_indent=" " * len(start))
    return "\n".join((*lines[1:], "", "For a rule's fix and an example, run `storyrunner explain RULE`."))


def explanation(rule: Rule) -> str:
    parts = [f"{rule.id} ({rule.severity})", *(textwrap.fill(words, _WIDTH) for words in (rule.summary, rule.advice))]
    parts += (f"{heading}\n\n{textwrap.indent(example.rstrip(), '    ')}" for heading, example in _examples(rule))
    if rule.can_be_ignored:
        ignore = f"If it is meant, write `ignore: {rule.id}` where the finding points, or at the top of the story."
        parts.append(textwrap.fill(ignore, _WIDTH, break_on_hyphens=False))
    return "\n\n".join(parts)


def rules_page() -> str:
    lines = [_INTRODUCTION, "| Rule | Severity | Meaning |", "|---|---|---|"]
    for rules in _groups().values():
        lines += (f"| [`{rule.id}`](#{rule.id}) | {rule.severity} | {rule.summary} |" for rule in rules)
    for title, rules in _groups().items():
        lines.append(f"\n## {title}")
        for rule in rules:
            lines.append(f"\n### {rule.id}\n\n**{rule.severity.capitalize()}.** {rule.summary} {rule.advice}\n")
            # `yml`, because a `yaml` block in the docs is a story that loads.
            fence = "```po" if rule.about == "translation" else "```yml"
            lines.append("\n\n".join(f"{heading}\n\n{fence}\n{example}```" for heading, example in _examples(rule)))
    return "\n".join(lines) + "\n"


def _examples(rule: Rule) -> list[tuple[str, str]]:
    if rule.earlier:
        return [
            ("With this as OLD in `check --against OLD`:", rule.earlier),
            ("This story breaks the rule:", rule.example),
        ]
    return [(_EXAMPLES.get(rule.about, "This story breaks the rule:"), rule.example)]
