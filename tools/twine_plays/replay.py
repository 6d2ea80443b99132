"""Following a recorded play in the import, and saying where the two part.

The import is followed into every position that agrees with the engine so far. So any luck that it can have is
accepted, and so is any way of offering a timer, a text box or a switch, as long as one of them gives the same page.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from tools.twine_plays.outcomes import Explorer, Option, Position, TooMuchLuck
from tools.twine_plays.steps import Play, Step
from tools.twine_plays.variables import unequal
from tools.twine_plays.words import label_key, lacking, list_marks, words

_WAIT, _THE_END = label_key("Wait"), label_key("The end")
_MOST_WAITS = 150
KINDS = ("fault", "passage", "links", "variables", "words")
"""The gravest first. After all but the last, a play cannot be followed."""


@dataclass(frozen=True)
class Difference:
    kind: str
    detail: str
    step: int = 0
    entered: frozenset[str] = frozenset()
    """The import's states until then."""


@dataclass
class Replay:
    differences: list[Difference] = field(default_factory=list)
    steps: int = 0
    """How many were compared."""
    gave_up: bool = False
    """A step had too many outcomes to try, or words were typed where the import takes only a number."""


def idle_links(plays: list[Play]) -> set[str]:
    """Those that an import may leave out: no click on them did anything, or play has a command for it."""
    idle, active = set(), set()
    for before, step in (pair for play in plays for pair in pairwise(play)):
        is_same = (step.passage, step.variables) == (before.passage, before.variables) and not step.arrived
        is_idle = is_same and set(step.links) <= set(before.links) and not words(step.text) - words(before.text)
        (idle if step.command or is_idle else active).add(label_key(step.click))
    return idle - active


def replay(explorer: Explorer, play: Play, idle: set[str]) -> Replay:
    idle = idle | set(map(label_key, explorer.pages.values()))
    result, positions, typed = Replay(), list[Position](), list[str]()
    for index, step in enumerate(play):
        explorer.begin_step()
        typed += step.typed
        try:
            positions = _clicked(explorer, positions, play[index - 1], step, idle) if index else explorer.openings()
            if not positions and step.command:
                break
            positions = _with_side_moves(explorer, positions, step, step.links, len(step.typed + step.buttons))
        except TooMuchLuck:
            result.gave_up = True
            break
        result.steps += 1
        is_page = step.passage in explorer.pages
        spent = [each.click for each in play[: index + 1] if label_key(each.click) in idle]
        compared = [(at, next(_differences(at, step, idle, typed, spent, is_page), None)) for at in positions]
        if not (positions := [position for position, difference in compared if not difference]):
            found = [replace(each, step=index, entered=at.entered) for at, each in compared if each]
            refused = Difference("links", f"no option takes the click on {step.click!r}", index)
            mildest = max(found, key=lambda each: (KINDS.index(each.kind), -len(each.detail)), default=refused)
            if explorer.refuses(step.typed):
                result.gave_up = True
                break
            result.differences.append(mildest)
            if not (positions := [at for at, each in compared if each and each.kind == "words"]):
                break
    return result


def _clicked(explorer: Explorer, positions: list[Position], page: Step, step: Step, idle: set[str]) -> list[Position]:
    key, reached = label_key(step.click), []
    positions = [replace(position, passing=frozenset(position.shown), said=frozenset()) for position in positions]
    for position in _with_side_moves(explorer, positions, step, page.links, step.controls):
        options = [option for option in position.options if label_key(option.label) == key]
        if not key:
            options = _unmatched(position, page.links)
        reached += [outcome for option in options for outcome in _picked(explorer, position, option, step)]
        # A page of the import is read without a move, so the links to it and back from it lead nowhere.
        turns_page = any(name in explorer.pages and name != position.state for name in (page.passage, step.passage))
        is_left_out = not options and key in idle and step.command in ("", "menu")
        if turns_page or is_left_out or (not key and step.controls):
            reached.append(position)
    return reached


def _picked(explorer: Explorer, position: Position, option: Option, step: Step) -> list[Position]:
    answers = [[answer] for answer in dict.fromkeys(step.typed)] if option.asks else [[]]
    return [outcome for answer in answers for outcome in explorer.after(position, str(option.number), *answer)]


def _unmatched(position: Position, links: list[str]) -> list[Option]:
    keys = set(map(label_key, links))
    return [option for option in position.options if label_key(option.label) not in keys]


def _with_side_moves(
    explorer: Explorer, positions: list[Position], step: Step, links: list[str], controls: int
) -> list[Position]:
    """Adds where the moves lead that are no click in Twine: waiting, typing, setting a switch, closing a dialog."""
    found: dict[object, Position] = {}
    buttons = set(map(label_key, step.buttons))
    queue = [(position, 2 * controls, _MOST_WAITS) for position in positions]
    for position, moves, waits in queue:
        identity = (position.slots, position.said, position.passing, position.fault)
        known = found.get(identity)
        found[identity] = replace(known, shown=known.shown | position.shown) if known else position
        if known or position.fault:
            continue
        spare = _unmatched(position, links)
        for option in position.options:
            key = label_key(option.label)
            if key == _WAIT and waits and option in spare:
                queue += [(outcome, moves, waits - 1) for outcome in _picked(explorer, position, option, step)]
            elif moves and (option.asks or key in buttons or ((step.controls or step.typed) and option in spare)):
                queue += [(outcome, moves - 1, waits) for outcome in _picked(explorer, position, option, step)]
        for answer in step.typed if moves else ():
            queue += [(outcome, moves - 1, waits) for outcome in explorer.after(position, answer, is_command=True)]
    return list(found.values())


def _differences(
    position: Position, step: Step, idle: set[str], typed: list[str], spent: list[str], is_page: bool
) -> Iterator[Difference]:
    """While timers run, the import may be ahead of the page, since it makes no pause.

    `spent` has the labels of the idle links that were clicked, whose words the engine leaves on the page.
    """
    if position.fault:
        yield Difference("fault", position.fault)
    if step.command == "restart":
        return
    if not is_page or position.state == step.passage:
        if position.state.strip() != step.passage.strip():
            yield Difference("passage", f"the import is at {position.state!r}")
        if contrast := _unlike_links(position, step, idle):
            yield Difference("links", contrast)
    if not step.restless and (wrong := unequal(step.variables, position.values, typed)):
        yield Difference("variables", "; ".join(wrong))
    page = words(step.text)
    unshown = lacking(
        page - words("\n".join([*step.links, *spent, *list_marks(step.text, step.links)])), position.shown
    )
    # A page that is being typed out may stop inside a word.
    unshown = [word for word in unshown if not (step.restless and any(w.startswith(word) for w in position.shown))]
    unshown += lacking(Counter(set(words("\n".join(step.timed_out)))), Counter(position.passing))
    seen = page + words("\n".join([*step.glimpsed, *step.links, *step.typed]))
    added = [] if step.restless else lacking(Counter(position.said), seen)
    if unshown or added:
        yield Difference("words", _contrast(unshown, sorted(added)))


def _unlike_links(position: Position, step: Step, idle: set[str]) -> str:
    """Any option may stand for a picture, a text box or a switch, or be one that a timer is about to show."""
    offered = {label_key(option.label) for option in position.options}
    missing = [link for link in step.links if label_key(link) not in offered | idle | {""}]
    added = (_THE_END, _WAIT) if step.timers else (_THE_END,)
    extra = [option.label for option in _unmatched(position, step.links) if label_key(option.label) not in added]
    extra = [label for label in extra if label.removesuffix(" (leave empty)") not in step.links]
    if "" in step.links and "" not in idle and not extra:
        missing.append("")
    if step.restless or step.fields or len(extra) <= step.links.count(""):
        extra = []
    return _contrast(missing, extra)


def _contrast(in_twine: list[str], in_import: list[str]) -> str:
    sides = {"only in Twine": in_twine, "only in the import": in_import}
    return "; ".join(f"{side}: {things[:12]}" for side, things in sides.items() if things)
