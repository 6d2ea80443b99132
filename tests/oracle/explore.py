"""List every situation that a story can reach."""

from collections import defaultdict

from tests.oracle.interpreter import Interpreter
from tests.oracle.situation import FAULT, NEVER_WAITS, Situation, TooBig


class Exploration:
    """Raises TooBig past `limit` situations, or past as many points (at least 1,000) within one move."""

    def __init__(self, data, limit):
        self.interpreter = Interpreter(data, most_points=max(limit, 1000))
        self.story = self.interpreter.story
        self.start = self.interpreter.start()
        self.moves = {}  # situation -> its moves
        # Outcome -> the fewest moves to it. Breadth first, so the first way found is a shortest one.
        self.depth = {result.outcome: 0 for result in self.start.results}
        self.sources = defaultdict(set)
        queue = list(self.depth)
        for situation in queue:
            if not isinstance(situation, Situation):
                continue
            if len(self.depth) - (FAULT in self.depth) - (NEVER_WAITS in self.depth) > limit:
                raise TooBig
            self.moves[situation] = self.interpreter.moves(situation)
            for outcome, *_ in self.results(situation):
                self.sources[outcome].add(situation)
                if outcome not in self.depth:
                    self.depth[outcome] = self.depth[situation] + 1
                    queue.append(outcome)

    def results(self, situation):
        return [result for move in self.moves[situation] for result in move.results]

    def reaching(self, targets):
        """The targets, and the situations from which one of them can be reached."""
        return closure(targets, self.sources)

    def fewest_moves(self, outcomes):
        return min((self.depth[outcome] for outcome in outcomes if outcome in self.depth), default=None)


def closure(seeds, neighbours):
    """All that can be reached from the seeds. `neighbours` maps a node to the nodes one step on."""
    found = set(seeds)
    queue = list(found)
    for node in queue:
        for other in neighbours.get(node, ()):
            if other not in found:
                found.add(other)
                queue.append(other)
    return found
