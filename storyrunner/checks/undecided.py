"""What the proof left open: one finding for each cause and severity, and a sentence that sums it up."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from storyrunner.analysis.proof.properties import Question
from storyrunner.checks.ignoring import Ignores
from storyrunner.checks.wording import few
from storyrunner.core.text import sketch
from storyrunner.findings.definitions import RULES
from storyrunner.findings.finding import Finding, OpenQuestion
from storyrunner.model.story import Model, Unconverted
from storyrunner.support.places import Place
from storyrunner.support.words import code, plural, series, shorten

TOPICS = {
    "dead-end": ("dead ends", "the reader can be left with no move in {}"),
    "fault": ("faults", "a fault can happen at {}"),
    "endless-loop": ("endless loops", "the story can run on for ever without waiting"),
    "trap": ("traps", "the reader can be trapped"),
    "cannot-win": ("winning", "the story can be won"),
    "unwinnable": ("losing unawares", "the reader can lose without knowing it"),
    "broken-promise": ("promises", "the story keeps {}"),
    "unreachable": ("unreachable states", "a reader can enter {}"),
    "never-offered": ("idle options", "a reader is ever offered {}"),
    "never-fires": ("idle events", "the story can ever fire {}"),
}
"""Each rule that the proof settles: its name in the closing line, and its question."""

_ACCEPT = "To accept less than a proof, write `ignore: undecided`."
_MOST_CAUSES = 5


def open_findings(questions: list[Question], cause: str, help: str, start: Place, ignores: Ignores) -> list[Finding]:
    """A question about the whole story is shown at its `start`, but only the top level can ignore it."""
    groups: dict[str, dict[str, list[Question]]] = defaultdict(lambda: defaultdict(list))
    for question in questions:
        if not ignores.covers("undecided", question.place, question.state):
            groups[RULES[question.rule].severity][question.rule].append(question)
    findings = []
    for by_rule in groups.values():
        asked = [_whether(rule, by_rule[rule]) for rule in TOPICS if rule in by_rule]
        message = f"The {cause} ran out before the proof could settle"
        message += f" {asked[0]}." if len(asked) == 1 else ":" + "".join(f"\n- {line}" for line in asked)
        members = [question for group in by_rule.values() for question in group]
        place, state = (members[0].place, members[0].state) if all(q.place for q in members) else (None, None)
        listed = tuple(_listed(question.rule, question.place or start, question.state) for question in members)
        findings.append(Finding("undecided", place or start, message, f"{help} {_ACCEPT}", state, questions=listed))
    return findings


def _whether(rule: str, questions: list[Question]) -> str:
    names = list(dict.fromkeys(map(_name, questions)))
    return "whether " + TOPICS[rule][1].format(few(names, "or"))


def _name(question: Question) -> str:
    rule, subject = question
    if subject is None:
        anything = {"broken-promise": "its promises", "never-offered": "each option", "never-fires": "each event"}
        return anything.get(rule, "each state" if rule == "unreachable" else "any point")
    if rule in ("dead-end", "unreachable"):
        return code(subject.id)
    if rule == "never-offered":
        return f'"{shorten(sketch(subject.label) or subject.typed, 30)}"'
    if rule == "broken-promise":
        return code(shorten(f"{subject.kind}: {subject.written}"))
    return f"{'line' if rule == 'fault' else 'the event on line'} {subject.place.line}"


def _listed(rule: str, place: Place, state: str | None) -> OpenQuestion:
    return OpenQuestion(rule, place.source.name, place.line, place.column, state)


def unconverted_findings(model: Model, ignores: Ignores) -> list[Finding]:
    """One for each thing that was left out, wherever it stands. Past a few of them, the rest share one."""
    by_cause: dict[str, list[Unconverted]] = defaultdict(list)
    for note in model.unconverted:
        if not ignores.covers("undecided", note.place, note.state):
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
    help = f"Write that logic into the story, then remove it from `unconverted`, or remove the key. {_ACCEPT}"
    listed = tuple(_listed("unconverted", note.place, note.state) for note in notes)
    return Finding("undecided", first.place, message, help, first.state, questions=listed)


def rules_to_prove(model: Model) -> list[str]:
    endings = {state.ending for state in model.states.values()} - {None}
    needs = {
        "trap": endings or model.has_health,
        "cannot-win": "win" in endings,
        "unwinnable": "win" in endings,
        "broken-promise": model.promises,
    }
    return [rule for rule in TOPICS if needs.get(rule, True)]


def coverage(model: Model, unsettled: Collection[str], ignores: Ignores) -> str:
    """One sentence on what is proved and what is not."""
    rules = rules_to_prove(model)
    ignored = [rule for rule in rules if ignores.covers(rule)]
    settled = _topics(rule for rule in rules if rule not in unsettled and rule not in ignored)
    missing = _topics(rule for rule in TOPICS if rule in unsettled or rule in ignored)
    missing += ["the logic marked `unconverted`"] * bool(model.unconverted)
    if not unsettled and not model.unconverted:
        but = f", but `ignore` leaves out {series(missing)}" if missing else ""
        return f"The proof is complete: it covers every choice and every roll{but}."
    if not settled:
        return "The proof is incomplete: it settled nothing."
    proved = f"settled {series(settled)}" if unsettled else "covers the story as it is written"
    return f"The proof is incomplete: it {proved}, but not {series(missing, 'or')}."


def _topics(rules: Iterable[str]) -> list[str]:
    return [TOPICS[rule][0] for rule in rules]
