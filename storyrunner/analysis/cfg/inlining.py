"""Core to CFG: drop what is only shown, and copy shared steps for each state that runs them.

The copies keep one state's values from seeming to matter in another. Remembered places are built into the
copies too, unless there are too many ways to stack them. Then only the depth is, with a variable for each level.
"""

from collections.abc import Callable, Sequence
from typing import Any

from storyrunner.analysis.budget import Budget, OutOfBudget
from storyrunner.analysis.cfg.answers import Asking, add_forks, answers_to, is_told_apart
from storyrunner.analysis.cfg.graph import ALWAYS, CFG, Kind, Node, Var
from storyrunner.analysis.cfg.specialise import Context, Specialiser
from storyrunner.core import steps
from storyrunner.core.expression import FALSE, TRUE, Expr, Value, any_of, build, const, equals, fold, negate, slot
from storyrunner.core.moves import is_move, offers
from storyrunner.core.program import HERE, MENU, MOVED, STACK, Program
from storyrunner.core.steps import Step

Keep = Callable[[steps.Enter | steps.Note], bool]

_BYTES_A_NODE = 2_000
SPARE_COPIES = 1_500
_STACK = slice(STACK.start, STACK.stop)


def _depth(context: Sequence[int | None]) -> int:
    return len(STACK) - context[_STACK].count(0)


class TooManyStacks(Exception):
    pass


def inline(program: Program, start: Step, values: list[Value], keep: Keep, for_proof: bool, budget: Budget) -> CFG:
    try:
        return Inliner(program, values, keep, for_proof, budget).inline(start, stacks_known=True)
    except TooManyStacks:
        return Inliner(program, values, keep, for_proof, budget).inline(start, stacks_known=False)


class Inliner:
    skipped: tuple[type, ...] = (steps.Describe, steps.Show)

    def __init__(self, program: Program, values: list[Value], keep: Keep, for_proof: bool, budget: Budget) -> None:
        self.program = program
        self.values = values
        self.keep = keep
        self.promises = [promise.condition for promise in program.promises] if for_proof else []
        self._answers_as = Kind.DRAW if for_proof else Kind.WAIT
        self.answers: dict[int, tuple[int, ...] | range] = {}
        self.budget = budget
        self.expressions = Specialiser(program, values)
        self.rewrite = self.expressions.rewrite
        self.nodes: list[Node] = []
        self.numbers: dict[tuple[Step, Context], int] = {}
        self._pending: list[tuple[Node, Step, Context]] = []
        self._entries_left = len(program.states) * 4 + SPARE_COPIES
        self._stacks_known = True
        self.frames: dict[int, tuple[int, dict[int, int]]] = {}
        """For each level of the stack, its variable and the value that stands for each place that is put there."""
        self._returns: list[tuple[Node, steps.Switch, Context]] = []
        self._turns_begun = False
        self._fillers: dict[type, Callable[[Node, Any, Context], None]] = {
            steps.Enter: self._enter,
            steps.Note: self._note,
            steps.Assign: self._assign,
            steps.Branch: self._branch,
            steps.Switch: self._return,
            steps.Chance: self._chance,
            steps.Pick: self._pick,
            steps.Roll: self._roll,
            steps.Wait: self._wait,
            steps.End: self._end,
            steps.Fail: self._end,
        }

    def inline(self, start: Step, stacks_known: bool) -> CFG:
        self.begin(start, stacks_known)
        self.fill()
        return add_forks(CFG(self.nodes, self.expressions.finish()), self.answers, self._answers_as)

    def begin(self, start: Step, stacks_known: bool) -> None:
        self._stacks_known = stacks_known
        context = (0, int(self.values[MOVED]), None, None, *(int(self.values[number]) for number in (*STACK, MENU)))
        first = Node(Kind.MARK, None, [])
        self.nodes.append(first)
        first.next = [self._node(start, self._in(self.program.states[int(self.values[HERE])], context))]

    def fill(self) -> None:
        """Make every node that can follow those asked for so far. Raises TooManyStacks."""
        filled = 0
        while self._pending:
            while self._pending:
                node, step, context = self._pending.pop()
                self._fillers[type(step)](node, step, context)
                filled += len(node.next) + 1
                if filled > 2_000:
                    filled = 0
                    self._check_size()
            self._link_returns()
        for var, places in self.frames.values():
            self.expressions.vars[var].high = len(places) - 1
        for (_, context), number in self.numbers.items():
            self.nodes[number].depth = _depth(context)
            self.nodes[number].in_turn = self._turns_begun and not context[MOVED]

    def frame(self, level: int) -> tuple[int, dict[int, int]]:
        if level not in self.frames:
            self.frames[level] = len(self.expressions.vars), {}
            self.expressions.vars.append(Var(STACK[0], f"remembered {level}", "control", 0, 0, 0))
        return self.frames[level]

    def _check_size(self) -> None:
        self.budget.spend("reading the story's structure")
        if len(self.nodes) * _BYTES_A_NODE > self.budget.bytes:
            raise OutOfBudget

    @staticmethod
    def _in(state: steps.State, context: Context) -> Context:
        # While the present state is a room, it is the player's room.
        return (state.number, context[MOVED], state.room or None, *context[3:])

    def _node(self, step: Any, context: Context) -> int:
        """The node for the first step from here on that matters. Every loop has an Enter or a Note in it."""
        while True:
            if type(step) is steps.Enter:
                context = self._in(step.state, context)
                break
            if type(step) in self.skipped:
                step = step.next
            elif type(step) is steps.Switch:
                if (known := context[step.slot] or 0) < 0:
                    # Every `return` at one level goes to the same places, whichever state it is in.
                    context = (0, context[MOVED], None, *context[3:])
                    break
                step = step.targets[known]
            elif type(step) is steps.Branch and (test := self.rewrite(step.condition, context)).op == "const":
                step = step.yes if test.value else step.no
            else:
                break
        number = self.numbers.get((step, context))
        if number is None:
            number = self.numbers[step, context] = len(self.nodes)
            self.nodes.append(Node(Kind.SET, step, []))
            self._pending.append((self.nodes[-1], step, context))
        return number

    def _enter(self, node: Node, step: steps.Enter, context: Context) -> None:
        if context[STACK[0]] and self._stacks_known:
            self._entries_left -= 1
            if self._entries_left < 0:
                raise TooManyStacks
        node.next = [self._node(step.next, context)]
        if not step.resumed and step.state.visits in self.program.counted:
            visits = slot(self.expressions.var(step.state.visits))
            writes = ((visits.value, build("+", visits, const(1))),)
            self.nodes.append(Node(Kind.SET, step, node.next, writes=writes))
            node.next = [len(self.nodes) - 1]
        if self.keep(step):
            node.kind = Kind.MARK

    def _note(self, node: Node, step: steps.Note, context: Context) -> None:
        node.next = [self._node(step.next, context)]
        if self.keep(step):
            node.kind = Kind.MARK

    def _assign(self, node: Node, step: steps.Assign, context: Context) -> None:
        changed, writes = list(context), []
        for number, expr in step.writes:
            if expr.op == "text":
                continue
            value = self.rewrite(const(fold(expr.value)) if number in self.program.answers else expr, context)
            if number in (MOVED, MENU) or number in STACK:
                changed[number] = int(value.value)
                self._turns_begun |= number == MOVED
            else:
                writes.append((self.expressions.var(number), value))
        newest = changed[STACK[0]]
        if not self._stacks_known and newest and newest > 0 and changed[_STACK] != list(context[_STACK]):
            level = _depth(changed)
            var, places = self.frame(level)
            writes.append((var, const(places.setdefault(newest, len(places)))))
            changed[STACK[0]] = -level
        node.writes = tuple(writes)
        node.next = [self._node(step.next, tuple(changed))]

    def _branch(self, node: Node, step: steps.Branch, context: Context) -> None:
        test = self.rewrite(step.condition, context)
        node.kind, node.conditions = Kind.TEST, (test, negate(test))
        node.next = [self._node(step.yes, context), self._node(step.no, context)]

    def _return(self, node: Node, step: steps.Switch, context: Context) -> None:
        node.kind, node.conditions = Kind.TEST, ()
        self._returns.append((node, step, context))

    def _link_returns(self) -> None:
        """A return can lead to any place that is remembered at its level, and going there may show up more."""
        for node, step, context in self._returns:
            var, numbered = self.frames[_depth(context)]
            places = list(numbered)
            node.next += (self._node(step.targets[place], context) for place in places[len(node.next) :])
            node.conditions = tuple(equals(slot(var), number) for number in range(len(places)))

    def _chance(self, node: Node, step: steps.Chance, context: Context) -> None:
        node.kind, node.conditions = Kind.DRAW, ALWAYS * 2
        node.weights = (step.odds.numerator, step.odds.denominator - step.odds.numerator)
        node.next = [self._node(step.yes, context), self._node(step.no, context)]

    def _pick(self, node: Node, step: steps.Pick, context: Context) -> None:
        conditions = [self.rewrite(arm.condition, context) for arm in step.arms]
        node.kind, node.conditions = Kind.DRAW, (*conditions, negate(any_of(conditions)))
        node.weights = (*(arm.weight for arm in step.arms), 1)
        node.next = [self._node(way, context) for way in (*(arm.next for arm in step.arms), step.otherwise)]

    def _roll(self, node: Node, step: steps.Roll, context: Context) -> None:
        node.kind, node.rolled = Kind.DICE, self.expressions.var(step.slot)
        node.next = [self._node(step.next, context)]

    def _wait(self, node: Node, step: steps.Wait, context: Context) -> None:
        conditions: list[Expr] = []
        moves = []
        things = self.program.world.things if step.in_room else ()
        for offer in offers(self.program, step, (t for t in things if self.rewrite(t.in_sight, context) is not FALSE)):
            condition = is_move(self.program, step, offer)
            if condition is TRUE or (condition := self.rewrite(condition, context)) is not FALSE:
                conditions.append(condition)
                moves.append(offer)
                node.next.append(self._ask(offer, self._node(offer.next, context)))
        node.kind, node.conditions, node.offers = Kind.WAIT, tuple(conditions), tuple(moves)
        node.place = step.state, context[_STACK]
        if self.promises:
            node.promises = tuple(self.rewrite(promise, context) for promise in self.promises)

    def _ask(self, offer: steps.Offer, onward: int) -> int:
        if (asked := offer.ask) is None or not is_told_apart(self.program, asked):
            return onward
        answers = answers_to(self.program, asked)
        stored = answers if isinstance(answers, range) else tuple(map(self.expressions.number, map(fold, answers)))
        self.answers[len(self.nodes)] = stored
        writes = ((self.expressions.var(asked), const(stored[0])),)
        self.nodes.append(Node(Kind.SET, Asking(answers, offer.place), [onward], writes=writes))
        return len(self.nodes) - 1

    def _end(self, node: Node, step: steps.End | steps.Fail, context: Context) -> None:
        node.kind, node.conditions = Kind.END if isinstance(step, steps.End) else Kind.FAULT, ()
        if node.kind is Kind.END:
            node.promises = tuple(self.rewrite(promise, context) for promise in self.promises)
