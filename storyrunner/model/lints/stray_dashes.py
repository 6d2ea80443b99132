"""A dash too many, which makes two entries of a list out of one event, option or paragraph."""

from collections.abc import Callable, Set
from itertools import pairwise

from storyrunner.findings.finding import Edit, Log, correction
from storyrunner.model import keys
from storyrunner.support.places import Place
from storyrunner.support.words import code
from storyrunner.syntax.yaml.nodes import Mapping, Node, Scalar, Sequence

_GUARDS = frozenset(("if", "chance", "once", "weight"))
_ONLY_DESCRIBE = _GUARDS | {"type", "id", "ignore"}
_LABELS = frozenset(("text", "command"))
_LINKS = frozenset(("to", "call"))
_MAY_LEAVE = _LINKS | {"return", "then", "one_of", "locked"}
_NOUNS = {"events": "event", "draws": "event", "options": "option", "text": "paragraph"}


def rejoin(node: Sequence, shape: str, around: Mapping, log: Log) -> Sequence:
    """The list as it was meant, with each stray dash reported."""
    items = node.items
    if len(items) < 2 or not (stray := _stray_test(items, shape, around)):
        return node
    joined = items[:1]
    for second, third in zip(items[1:], [*items[2:], None], strict=True):
        first = joined[-1]
        if _can_join(first, second) and (part := stray(first, second, third)):
            assert isinstance(first, Mapping) and isinstance(second, Mapping)
            message = f"{code(next(iter(_keys(part))))} is parted from the rest of its {_NOUNS[shape]}."
            help = _how_to_join(first, second)
            if shape == "draws" or "to" in _keys(part):
                help += " If they are meant to be apart, put this one in braces."
            elif _can_join(part, third if part is second else joined[-2] if joined[1:] else None):
                help += f" If it belongs to the one {'after' if part is second else 'before'} it, join those instead."
            log.add("bad-value", part, message, correction(help, *_without_dash(first, second)))
            joined[-1] = Mapping(first.source, first.start, second.end, first.entries | second.entries)
            continue
        if shape in ("events", "text") and isinstance(second, Scalar) and is_idle(first) and not has_braces(first):
            line = f"{'then' if shape == 'events' else 'text'}: {_written(second)}"
            message = f"{code(next(iter(_keys(first))))} does not reach the next entry of the list."
            log.add("bad-value", first, message, f"Put {code(line)} under it, with no dash.")
        joined.append(second)
    return node if len(joined) == len(items) else Sequence(node.source, node.start, node.end, joined)


def is_idle(node: Node | None) -> bool:
    """Whether it says when something happens, and not what."""
    return _keys(node) <= _ONLY_DESCRIBE and not _GUARDS.isdisjoint(_keys(node))


def has_braces(node: Node) -> bool:
    """Braces show where the writer meant an entry to end."""
    first = next(iter(node.entries.values()), None) if isinstance(node, Mapping) else None
    return first is None or node.source.text.find("{", node.start, first[0].start) >= 0


def _stray_test(
    items: list[Node], shape: str, around: Mapping
) -> Callable[[Node, Node, Node | None], Node | None] | None:
    """A test that gives the stray one of two entries, given the one after them. None if the list can have none."""
    if shape == "options":
        bare = [type(item) is Mapping and "text" not in item.entries and _lacks_label(item) for item in items]
        if not any(bare):
            return None
        # `- to: cellar` is a whole option, labelled with a title. So is `- text: Go on` in a state with a `to`.
        links = [is_bare and not _LINKS.isdisjoint(_keys(item)) for is_bare, item in zip(bare, items, strict=True)]
        are_whole = "to" in around.entries or links[0] or any(map(all, pairwise(links)))
        return lambda first, second, third: _stray_option(first, second, third, are_whole)
    idle = {item for item in items if is_idle(item) and not has_braces(item)}
    guards_follow = items[-1] in idle and items[0] not in idle
    # In a `one_of`, an event that does nothing is a share of the draw.
    if shape == "draws" and len(idle) == 1 and (len(items) == 2 or (guards_follow and "weight" in _keys(items[-1]))):
        return None

    def stray(first: Node, second: Node, third: Node | None) -> Node | None:
        if first in idle:
            return first
        is_waiting = not guards_follow and (isinstance(third, Scalar) or _can_join(second, third))
        if second in idle and not is_waiting and (guards_follow or shape != "draws"):
            return second
        return second if _keys(second) == {"else"} and not has_braces(second) else None

    return stray


def _stray_option(first: Node, second: Node, third: Node | None, links_are_whole: bool) -> Node | None:
    if _lacks_label(first) and _LINKS.isdisjoint(_keys(first)):
        return first
    if not _lacks_label(second):
        return None
    if _LINKS.isdisjoint(_keys(second)):
        return None if _lacks_label(first) and _can_join(second, third) else second
    if links_are_whole or has_braces(second) or _lacks_label(first):
        return None
    only_offers = _keys(first) <= _LABELS | _GUARDS or {"if", "locked"} <= _keys(first) <= _LABELS | {"if", "locked"}
    return second if only_offers or (len(_keys(second)) == 1 and _MAY_LEAVE.isdisjoint(_keys(first))) else None


def _lacks_label(node: Node) -> bool:
    return bool(_keys(node)) and _LABELS.isdisjoint(_keys(node)) and _keys(node) <= keys.OPTION.keys.keys()


def _keys(node: Node | None) -> Set[str]:
    return node.entries.keys() if isinstance(node, Mapping) else frozenset()


def _can_join(first: Node, second: Node | None) -> bool:
    return bool(_keys(first) and _keys(second)) and _keys(first).isdisjoint(_keys(second))


def _written(node: Node) -> str:
    return node.source.text[node.start : min(node.end, node.start + 200)].partition("\n")[0].strip()


def _without_dash(first: Mapping, second: Mapping) -> list[Edit]:
    before = second.source.text[second.start - second.column + 1 : second.start]
    if has_braces(first) or has_braces(second) or before.strip() != "-":
        return []
    dash = second.start - len(before.lstrip())
    return [Edit(Place(second.source, dash, dash + 1), " ")]


def _how_to_join(first: Mapping, second: Mapping) -> str:
    upper, lower = _written(first), _written(second)
    if has_braces(first) or has_braces(second) or first.line == second.line:
        pairs = (f"{name}: {_written(value)}" for name, (_, value) in (first.entries | second.entries).items())
        return f"Put them in one pair of braces: {code('{' + ', '.join(pairs) + '}')}."
    return f"Put a space in place of the dash on line {second.line}, so that {code(lower)} lines up with {code(upper)}."
