from collections import defaultdict
from typing import TYPE_CHECKING

from storyrunner.checks.ignoring import Ignores
from storyrunner.checks.rules import few
from storyrunner.findings.finding import Finding, OpenQuestion
from storyrunner.findings.rule import Property, Rule, all_rules, properties
from storyrunner.model.story import Model, Unconverted
from storyrunner.support.places import Place
from storyrunner.support.words import code, plural, shorten

if TYPE_CHECKING:
    from storyrunner.analysis.proof.properties import Question

ACCEPT = "To accept less than a proof, write `ignore: undecided`."
_MOST_CAUSES = 5


def open_findings(questions: list["Question"], cause: str, help: str, start: Place, ignores: Ignores) -> list[Finding]:
    """A question about the whole story is shown at its `start`, but only the top level can ignore it."""
    groups: dict[str, dict[str, list[Question]]] = defaultdict(lambda: defaultdict(list))
    for question in questions:
        if not ignores.covers(RULE.id, question.place, question.state):
            groups[all_rules()[question.rule].severity][question.rule].append(question)
    findings = []
    for by_rule in groups.values():
        asked = [_whether(asked, by_rule[id]) for id, asked in properties().items() if id in by_rule]
        message = f"The {cause} ran out before the proof could settle"
        message += f" {asked[0]}." if len(asked) == 1 else ":" + "".join(f"\n- {line}" for line in asked)
        members = [question for group in by_rule.values() for question in group]
        place, state = (members[0].place, members[0].state) if all(q.place for q in members) else (None, None)
        listed = tuple(_listed(question.rule, question.place or start, question.state) for question in members)
        findings.append(Finding(RULE.id, place or start, message, f"{help} {ACCEPT}", state, questions=listed))
    return findings


def _whether(asked: Property, questions: list["Question"]) -> str:
    names = (asked.every_subject if subject is None else asked.name_subject(subject) for _, subject in questions)
    return "whether " + asked.question.format(few(list(dict.fromkeys(names)), "or"))


def _listed(rule: str, place: Place, state: str | None) -> OpenQuestion:
    return OpenQuestion(rule, place.source.name, place.line, place.column, state)


def unconverted_findings(model: Model, ignores: Ignores) -> list[Finding]:
    """One for each thing that was left out, wherever it stands. Past a few of them, the rest share one."""
    by_cause: dict[str, list[Unconverted]] = defaultdict(list)
    for note in model.unconverted:
        if not ignores.covers(RULE.id, note.place, note.state):
            by_cause[note.what].append(note)
    groups = list(by_cause.values())
    if len(groups) > _MOST_CAUSES:
        groups[_MOST_CAUSES - 1 :] = [[note for group in groups[_MOST_CAUSES - 1 :] for note in group]]
    return [_unconverted(notes) for notes in groups]


def _unconverted(notes: list[Unconverted]) -> Finding:
    first = notes[0]
    where = few([code(state) if state else "the top level" for state in dict.fromkeys(note.state for note in notes)])
    message = f"The proof cannot cover logic that was left out of {where}: {shorten(first.what, 200)}"
    if others := len({note.what for note in notes}) - 1:
        message += f"\nThis also stands for {plural(others, 'other piece')}, each under an `unconverted` key."
    help = f"Write that logic into the story, then remove it from `unconverted`, or remove the key. {ACCEPT}"
    listed = tuple(_listed("unconverted", note.place, note.state) for note in notes)
    return Finding(RULE.id, first.place, message, help, first.state, questions=listed)


RULE = Rule(
    id="undecided",
    severity="error",
    about="play",
    rank=270,
    summary="The proof ran out of time or memory, or the story has logic that is marked `unconverted`.",
    advice="It is only a warning where the open questions are about rules that are warnings. Give the numbers that the "
    "finding names a `min` and a `max`, or allow more with `--budget` or `--memory`. Write `unconverted` logic "
    "into the story, and remove the key.",
    example="""
        vars: {a: 1, b: 1}
        states:
          desk:
            options:
              - {text: Stir, set: {a: (a * a + b) % 999983}}
              - {text: Shake, set: {b: (b * a + 7) % 999979}}
              - {text: Drink, if: a * b == 123456789, to: done}
          done: {ending: win}
        """,
)
