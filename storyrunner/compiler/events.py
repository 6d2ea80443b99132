"""Lowering effects, events and options."""

from fractions import Fraction

from storyrunner.compiler.jumps import Travel, branch
from storyrunner.compiler.once_marks import lay_out_marks
from storyrunner.compiler.rolls import DiceSlots, Prelude
from storyrunner.compiler.slot_layout import Layout
from storyrunner.core.expression import TRUE, Expr, all_of, build, const, negate, slot
from storyrunner.core.program import MOVED
from storyrunner.core.steps import UNLINKED, Arm, Assign, Chance, Note, Offer, Pick, Show, Site, Step
from storyrunner.core.text import literal, sketch
from storyrunner.model.story import HEALTH, Effect, Event, Option
from storyrunner.support.words import code, nfc, shorten


def chance(odds: Fraction | None, yes: Step, no: Step, site: Site) -> Step:
    return yes if odds is None else Chance(odds, yes, no, site) if odds else no


def changes_health(effects: tuple[Effect, ...]) -> bool:
    return any(effect.name == HEALTH and effect.kind != "move" for effect in effects)


class EventCompiler:
    """Each event is written out once for each step that can follow it, so no chain needs a stack."""

    def __init__(self, layout: Layout, travel: Travel) -> None:
        self.layout = layout
        self.travel = travel
        model = layout.model
        self.counts_moves = bool(model.every_turn) or any(thing.wanders for thing in model.things.values())
        self._marks = lay_out_marks(layout)
        self._dice: DiceSlots = {}
        self._sites: dict[Event, Site] = {}
        self._attempts: dict[tuple[Event, Step], Note] = {}
        self._unfinished: list[tuple[Event, Step, Note]] = []

    def sequence(self, events: tuple[Event, ...], after: Step, state: str | None) -> Step:
        for event in reversed(events):
            attempt = self._attempts.get((event, after))
            if not attempt:
                attempt = self._attempts[event, after] = Note(self._site(event, state), False, UNLINKED)
                self._unfinished.append((event, after, attempt))
            after = attempt
        return after

    def finish(self) -> None:
        while self._unfinished:
            event, after, attempt = self._unfinished.pop()
            site = attempt.site
            miss = self.sequence(event.otherwise, after, site.state)
            step = chance(event.chance, self._fire(event, after, site), miss, site)
            if event.condition:
                prelude = Prelude(self.layout, self._dice, site)
                step = prelude.before(branch(prelude.lower(event.condition), step, miss))
            attempt.next = branch(self._unspent(event), step, miss)

    def _site(self, event: Event, state: str | None) -> Site:
        if event not in self._sites:
            if event.name is not None:
                name, state = f"the event {code(event.name)}", None
            elif event.text:
                name = f'the event "{shorten(sketch(event.text), 40)}"'
            else:
                name = f"the event on line {event.place.line}"
            self._sites[event] = Site(name, event.place, state)
            self.layout.program.sites.append(self._sites[event])
        return self._sites[event]

    def _unspent(self, event: Event) -> Expr:
        return negate(slot(self._marks[event])) if event.once else TRUE

    def _condition(self, event: Event) -> Expr:
        return self.layout.lower(event.condition.expr) if event.condition else TRUE

    def _fire(self, event: Event, after: Step, site: Site) -> Step:
        step = self._happen(event, self.travel.leave(event, event.to, site.state) or after, site)
        return Note(site, True, Assign(((self._marks[event], TRUE),), step) if event.once else step)

    def _happen(self, event: Event, last: Step, site: Site) -> Step:
        step = self.sequence(event.then, last, site.state)
        if event.one_of:
            step = self._draw(event.one_of, step, site)
        set_apart = event.type is not None or changes_health(event.effects)
        if event.text or set_apart:
            is_speech = isinstance(event, Option) or event in self.layout.talks
            step = Show(
                self.layout.text(event.text),
                step,
                "prose" if is_speech and not set_apart else "event",
                event.type,
            )
        return self.effects(event.effects, step, site)

    def _draw(self, events: tuple[Event, ...], after: Step, around: Site) -> Step:
        sites = [self._site(event, around.state) for event in events]
        arms = tuple(
            Arm(
                all_of((self._unspent(event), self._condition(event))),
                event.weight,
                self._fire(event, after, site),
                site.name,
            )
            for event, site in zip(events, sites, strict=True)
        )
        step: Step = Pick(arms, after, around)
        for site in sites:
            step = Note(site, False, step)
        return step

    def effects(self, effects: tuple[Effect, ...], after: Step, site: Site) -> Step:
        if not effects:
            return after
        prelude = Prelude(self.layout, self._dice, site)
        # The order of keys never matters, so it must not decide which effect gets which roll.
        writes = tuple(self._write(effect, prelude) for effect in sorted(effects, key=lambda effect: effect.name))
        return prelude.before(Assign(writes, after))

    def _write(self, effect: Effect, prelude: Prelude) -> tuple[int, Expr]:
        layout = self.layout
        if effect.kind == "move":
            return layout.things[effect.name].where, layout.place(effect.destination)
        number = layout.program.variables[effect.name]
        if not effect.formula:
            words = literal(effect.text)
            return number, Expr("text", value=layout.text(effect.text)) if words is None else const(nfc(words))
        value = prelude.lower(effect.formula)
        return number, build("+", slot(number), value) if effect.kind == "add" else value

    def moved(self, step: Step) -> Step:
        return Assign(((MOVED, TRUE),), step) if self.counts_moves else step

    def option(self, option: Option, state: str | None, default: str | None = None, visible: Expr = TRUE) -> Offer:
        """`default` is the `to` of the state whose option this is."""
        travel, layout = self.travel, self.layout
        to = default if option.to is None and not option.returns else option.to
        step = travel.leave(option, to, state) or travel.back
        if option.text or option.effects or option.then or option.one_of or option.type or option.chance is not None:
            site = Site(f'"{shorten(option.caption, 40)}"', option.place, state)
            step = self._happen(option, step, site)
            if option.chance is not None:
                miss = self.sequence(
                    option.otherwise, travel.back if default is None else travel.arrive(default), state
                )
                step = chance(option.chance, step, miss, site)
        if option.once:
            step = Assign(((self._marks[option], TRUE),), step)
        offer = Offer(visible, self.moved(step), layout.text(option.label), option.place, state)
        if option.condition or option.once or option.locked is not None:
            offer.is_sign = option.locked is not None and not option.condition
            condition = const(False) if offer.is_sign else self._condition(option)
            offer.open = all_of((visible, self._unspent(option), condition))
            if option.locked is not None:
                offer.locked = all_of((visible, self._unspent(option), negate(condition)))
                offer.reason = layout.text(option.locked)
        if option.ask is not None:
            offer.ask = layout.program.variables[option.ask]
        layout.program.written.append(offer)
        return offer
