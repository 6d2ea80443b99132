"""The lost situations from which a reader can come to go round, or to be held.

Which luck belongs to a fight depends on the story's links, which the enumerator does not have. So it gives two
answers, `surely` and not, and the checker's must lie between them.
"""

from tests.oracle.explore import closure
from tests.oracle.situation import FAULT, Situation

ROUNDS = 4
HELD_MOVES = 10


def drifting(seen, lost, surely):
    own = {
        situation: [move for move in seen.moves[situation] if move.option not in seen.story.options]
        for situation in seen.moves
        if not situation.ending
    }
    links = [
        (situation, move, result)
        for situation in lost
        for move in own[situation]
        for result in move.results
        if result.outcome in lost and not (surely and result.lucky)
    ]
    stranded = _for_ever(links) | _against_a_clock(links, surely) | (_held(own, surely) & lost)
    return seen.reaching(stranded) & lost


def _place(situation, surely):
    return situation.state, situation.remembered if surely else len(situation.remembered)


def _sources(links):
    sources = {}
    for situation, _, result in links:
        sources.setdefault(result.outcome, set()).add(situation)
    return sources


def _for_ever(links):
    """Throw out those that cannot enter a state and go on, until none is left to throw out."""
    while True:
        able = closure([situation for situation, _, result in links if result.entered], _sources(links))
        kept = [link for link in links if link[0] in able and link[2].outcome in able]
        if len(kept) == len(links):
            return able
        links = kept


def _against_a_clock(links, surely):
    def place(situation):
        return _place(situation, surely)

    leaving, found = {}, set()
    for situation, move, result in links:
        if place(result.outcome) != place(situation) or (not surely and result.entered):
            leaving.setdefault((place(situation), move.option or move.line), []).append((situation, result.outcome))
    for (here, _), ways in leaving.items():
        depth = len(ways[0][0].remembered)
        sources = _sources(link for link in links if len(link[0].remembered) >= depth)
        able = {result.outcome for _, _, result in links if place(result.outcome) == here}
        for _ in range(ROUNDS):
            returning = closure(able, sources)
            able = {
                situation
                for situation, outcome in ways
                if outcome in returning and (not surely or place(outcome)[0] != here[0])
            }
        found |= able
    return found


def _held(own, surely):
    def leads_on(situation, result):
        outcome = result.outcome
        if not isinstance(outcome, Situation):
            return surely or outcome == FAULT
        if outcome.ending:
            return not result.after_turn or (surely and len(result.entered) > 1)
        return _place(outcome, surely) != _place(situation, surely)

    links = [(situation, move, result) for situation in own for move in own[situation] for result in move.results]
    free = closure([situation for situation, _, result in links if leads_on(situation, result)], _sources(links))
    staying = own.keys() - free
    for _ in range(HELD_MOVES):
        staying = {situation for situation, _, result in links if situation in staying and result.outcome in staying}
    return staying | {situation for situation in own if not own[situation]}
