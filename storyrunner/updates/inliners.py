"""The old story and the new as CFGs: one as far as its saves, the other onward from their loading."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from storyrunner.analysis.budget import Budget
from storyrunner.analysis.cfg.graph import Kind, Node
from storyrunner.analysis.cfg.inlining import Inliner
from storyrunner.analysis.cfg.specialise import Context
from storyrunner.core import steps
from storyrunner.core.expression import FALSE, TRUE, Expr, all_of, const, negate, slot
from storyrunner.core.moves import offers
from storyrunner.core.program import HERE, MENU, SEEN_DARK, Mend, Program
from storyrunner.core.steps import UNLINKED, Offer, State, Step
from storyrunner.core.text import Text, expressions

_BUILT = const("\0")
"""Stands for any text that is built from other values."""
_STAGE = SEEN_DARK
"""No logic reads that slot, so its place in a context can say how far loading has come: None once it is over."""


class _StoryInliner(Inliner):
    def __init__(self, program: Program, budget: Budget, texts: dict[str, int], stacks_known: bool) -> None:
        super().__init__(program, [each.start for each in program.slots], lambda mark: True, True, budget)
        self.expressions.texts = texts
        self.built: set[int] = set()
        """The slots of the texts that are built from other values."""
        self.begin(program.start, stacks_known)

    def _assign(self, node: Node, step: steps.Assign, context: Context) -> None:
        if built := {number for number, expr in step.writes if expr.op == "text"}:
            self.built |= built
            step = replace(step, writes=tuple((at, _BUILT if at in built else expr) for at, expr in step.writes))
        super()._assign(node, step, context)


class OldInliner(_StoryInliner):
    def stops(self) -> dict[int, Context]:
        """The nodes at which a game can be saved."""
        return {at: context for (step, context), at in self.numbers.items() if type(step) in (steps.Wait, steps.End)}

    def known_at(self, number: int, context: Context) -> Expr:
        """What has held for the story to settle at this stop."""
        stop, menu = self.nodes[number].origin, context[MENU]

        def on_the_way(step: Step) -> Expr:
            if not isinstance(step, steps.Branch):
                return TRUE if step is stop else FALSE
            test = self.rewrite(step.condition, context)
            ways = (all_of(way) for way in ((test, on_the_way(step.yes)), (negate(test), on_the_way(step.no))))
            return next((way for way in ways if way is not FALSE), FALSE)

        known = on_the_way(self.program.menus[menu - 1].settle if menu else stop.state.settle)
        return TRUE if known is FALSE else known


class NewInliner(_StoryInliner):
    """Loading takes the steps of `Interpreter.run_restored`, in copies of their own."""

    def __init__(
        self, program: Program, budget: Budget, texts: dict[str, int], stacks_known: bool, mends: list[Mend]
    ) -> None:
        self._stages = [*(mend.step for mend in mends), program.world.back]
        super().__init__(program, budget, texts, stacks_known)

    def load(self, state: State, stack: Iterable[int], menu: int) -> tuple[int, int]:
        """The first node of loading a save, and the node at which it stands if loading changes nothing."""
        context = self._in(state, (0, 0, None, None, *stack, menu))
        stop = self.program.menus[menu - 1].wait if menu else state.stop
        return self._node(stop, _at_stage(context, 0)), self._node(stop, context)

    def loading(self) -> set[int]:
        return {number for (_, context), number in self.numbers.items() if context[_STAGE] is not None}

    def _wait(self, node: Node, step: steps.Wait, context: Context) -> None:
        if (stage := context[_STAGE]) is None:
            super()._wait(node, step, context)
        elif stage < len(self._stages):
            node.origin, node.next = None, [self._node(self._stages[stage], _at_stage(context, stage + 1))]
        else:
            node.origin, node.next = None, [self._node(step, _at_stage(context, None))]

    def _end(self, node: Node, step: steps.End | steps.Fail, context: Context) -> None:
        if context[_STAGE] is None or isinstance(step, steps.Fail):
            super()._end(node, step, context)
        else:
            # So every load that works leads to a wait, which is where the methods of proof look for a move's outcome.
            node.kind, node.offers = Kind.WAIT, (Offer(TRUE, UNLINKED, (), step.state.place),)
            node.next = [self._node(step, _at_stage(context, None))]


class ShowingInliner(NewInliner):
    """To liveness, a value that may be shown then counts as read, as one in a promise does."""

    skipped = ()

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self._fillers |= {steps.Show: self._show, steps.Describe: self._show}
        program, things = self.program, self.program.world.things
        of_things = (text for thing in things for text in (thing.description, thing.read, thing.fixed or ()))
        self._always = self._read([program.status or (), *(page.text for page in program.pages), *of_things])

    def _read(self, texts: Iterable[Text]) -> tuple[Expr, ...]:
        parts = (part for text in texts for expr in expressions(text) for part in expr.walk())
        return tuple(slot(self.expressions.var(number)) for number in {p.value for p in parts if p.op == "slot"})

    def _described(self, context: Context) -> list[Text]:
        state = self.program.states[context[HERE] or 0]
        return [state.text, state.dark_text]

    def _show(self, node: Node, step: steps.Show | steps.Describe, context: Context) -> None:
        node.promises = self._read([step.text] if isinstance(step, steps.Show) else self._described(context))
        node.next = [self._node(step.next, context)]

    def _assign(self, node: Node, step: steps.Assign, context: Context) -> None:
        super()._assign(node, step, context)
        node.promises = self._read(expr.value for _, expr in step.writes if expr.op == "text")

    def _wait(self, node: Node, step: steps.Wait, context: Context) -> None:
        super()._wait(node, step, context)
        if context[_STAGE] is None:
            labels = (text for offer in offers(self.program, step) for text in (offer.label, offer.reason))
            node.promises = self._always + self._read([*self._described(context), *labels])

    def _end(self, node: Node, step: steps.End | steps.Fail, context: Context) -> None:
        super()._end(node, step, context)
        node.promises = self._read(self._described(context))


def _at_stage(context: Context, stage: int | None) -> Context:
    return (*context[:_STAGE], stage, *context[_STAGE + 1 :])
