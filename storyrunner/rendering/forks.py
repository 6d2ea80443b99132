"""Which of its texts a fork shows. It follows from the game alone, so looking again changes nothing."""

from storyrunner.core.evaluate import evaluate
from storyrunner.core.situation import Situation
from storyrunner.core.text import Alternatives, Cases, Fork, Plural, Text
from storyrunner.messages.plurals import plural_rule
from storyrunner.support.mixing import mix


def choose(fork: Fork, situation: Situation, turn: int | None) -> tuple[Text, int | None]:
    """`turn` is how often the alternative around the fork has come up before. The same is given for the text."""
    if isinstance(fork, Cases):
        holding = (number for number, condition in enumerate(fork.conditions) if situation.holds(condition))
        return fork.texts[next(holding, -1)], turn
    if isinstance(fork, Plural):
        number = int(evaluate(fork.number, situation.values))
        return fork.texts[plural_rule(fork.language).position(number, len(fork.texts))], turn
    turn, size = _clock(fork, situation) if turn is None else turn, len(fork.texts)
    if fork.order == "sequence":
        return fork.texts[min(turn, size - 1)], max(0, turn - size + 1)
    key = mix(mix(situation.seed) ^ fork.salt << 32)
    if fork.order == "random":
        return fork.texts[mix(key + turn) % size], turn
    lap, position = divmod(turn, size)
    return fork.texts[position if fork.order == "cycle" else _deal(key, lap, size)[position]], lap


def _clock(fork: Alternatives, situation: Situation) -> int:
    if fork.clock == "moves":
        return situation.variation - mix(situation.seed)
    if fork.clock == "visits":
        return max(0, int(situation.values[situation.state.visits]) - 1)
    return int(situation.values[fork.clock])


def _deal(key: int, lap: int, size: int) -> list[int]:
    """No lap opens with the text that closed the one before, so two texts can only take turns."""

    def shuffled(lap: int) -> list[int]:
        return sorted(range(size), key=lambda number: mix(key + lap * size + number))

    order = shuffled(lap if size > 2 else 0)
    if size > 2 and lap and order[0] == shuffled(lap - 1)[-1]:
        order[:2] = order[1], order[0]
    return order
