"""Lowering effects, events and options."""

from fractions import Fraction

from storyrunner.compiler.jumps import Travel, branch
from storyrunner.compiler.once_marks import lay_out_marks
from storyrunner.compiler.rolls import DiceSlots, Prelude
from storyrunner.compiler.slot_layout import Layout
from storyrunner.core.expression import TRUE, Expr, all_of, build, const, negate, slot
from storyrunner.core.program import HERE, Mend
from storyrunner.core.steps import UNLINKED, Arm, Assign, Chance, Note, Offer, Pick, Show, Site, Step, Switch, path_to
from storyrunner.core.text import Message, Text, is_fixed, literal, plain
from storyrunner.model.flow import Outcome, changes_health, is_sign, on_hit, on_miss
from storyrunner.model.story import Effect, Event, Option
from storyrunner.support.words import code, nfc


def chance(odds: Fraction | None, yes: Step, no: Step, site: Site) -> Step:
    return yes if odds is None else Chance(odds, yes, no, site) if odds else no


def _fair_step(value: Expr, percent: Expr, low: int, high: int) -> Expr:
    def part(top: Expr, bottom: Expr, share: Expr) -> Expr:
        held = build("max", const(0), build("min", share, const(100)))
        return build("/", build("*", build("+", top, build("neg", bottom)), held), const(100))

    down = build("neg", part(value, const(low), build("neg", percent)))
    return build("if", build("<", percent, const(0)), down, part(const(high), value, percent))


def event_caption(event: Event, text: Text) -> Message:
    if event.name is not None:
        return Message("site.event", {"name": code(event.name)})
    if text:
        return Message("site.event_by_text", {"text": text})
    return Message("site.event_by_line", {"line": event.place.line})


class EventCompiler:
    """Each event is written out once for each step that can follow it, so no chain needs a stack."""

    def __init__(self, layout: Layout, travel: Travel) -> None:
        self.layout = layout
        self.travel = travel
        self._marks, self.menus = lay_out_marks(layout)
        self._dice: DiceSlots = {}
        self._sites: dict[Event, Site] = {}
        self._attempts: dict[tuple[Event, Step], Note] = {}
        self._unfinished: list[tuple[Event, Step, Note]] = []

    def sequence(self, events: tuple[Event, ...], after: Step, state: str | None, path: str) -> Step:
        """`path` is where the list stands."""
        for position in range(len(events), 0, -1):
            event = events[position - 1]
            attempt = self._attempts.get((event, after))
            if not attempt:
                site = self._site(event, state, f"{path}/{position}")
                attempt = self._attempts[event, after] = Note(site, False, UNLINKED)
                self._unfinished.append((event, after, attempt))
            after = attempt
        return after

    def outcome(self, outcome: Outcome, after: Step, site: Site, key: str) -> Step:
        """`key` is the one under which its events stand."""
        step = self.travel.jump(outcome.jump, site.state) if outcome.jump else after
        if outcome.events:
            step = self.sequence(outcome.events, step, site.state, f"{site.path}/{key}")
        return self._draw(outcome.draw, step, site) if outcome.draw else step

    def mends(self) -> tuple[Mend, ...]:
        """Every state must have its `stop`."""
        layout, mends = self.layout, []
        stay = Switch(HERE, {state.number: state.stop for state in layout.program.states if layout.model.mends})
        for id, event in layout.model.mends.items():
            site = self._site(event, None, path_to("mends", id))
            mends.append(Mend(id, self.sequence((event,), stay, None, site.path), event.was))
        return tuple(mends)

    def finish(self) -> None:
        while self._unfinished:
            event, after, attempt = self._unfinished.pop()
            site = attempt.site
            miss = self.outcome(on_miss(event), after, site, "else")
            step = chance(event.chance, self._fire(event, after, site), miss, site)
            if event.condition:
                prelude = Prelude(self.layout, self._dice, site)
                step = prelude.before(branch(prelude.lower(event.condition), step, miss))
            attempt.next = branch(self._unspent(event), step, miss)

    def _site(self, event: Event, state: str | None, path: str) -> Site:
        if event not in self._sites:
            if event.name is not None:
                path, state = path_to("events", event.name), None
            # In JSON the caption and the event share one text, so its lists must go by the same count.
            self.layout.tally(path, event.text)
            caption = event_caption(event, self.layout.text(event.text, path))
            self._sites[event] = Site(caption, event.place, state, path)
            self.layout.program.sites.append(self._sites[event])
        return self._sites[event]

    def _unspent(self, event: Event) -> Expr:
        return negate(slot(self._marks[event])) if event.once else TRUE

    def _condition(self, event: Event) -> Expr:
        return self.layout.lower(event.condition.expr) if event.condition else TRUE

    def _fire(self, event: Event, after: Step, site: Site) -> Step:
        shown = self._show(event, self.outcome(on_hit(event), after, site, "then"), site)
        step = self.effects(event.effects, shown, site)
        return Note(site, True, Assign(((self._marks[event], TRUE),), step) if event.once else step)

    def _show(self, event: Event, step: Step, site: Site) -> Step:
        set_apart = event.type is not None or changes_health(event.effects)
        self.layout.tally(site.path, event.text)
        for effect in event.effects:
            if effect.text:
                self.layout.tally(site.path, effect.text)
        tally = self.layout.tallies.get(site.path)
        if event.text or set_apart or tally:
            is_speech = isinstance(event, Option) or event in self.layout.talks
            text = self.layout.text(event.text, site.path)
            step = Show(text, step, "prose" if is_speech and not set_apart else "event", event.type, site.path, tally)
        return step

    def _draw(self, events: tuple[Event, ...], after: Step, around: Site) -> Step:
        sites = [self._site(event, around.state, f"{around.path}/one_of/{at}") for at, event in enumerate(events, 1)]
        arms = tuple(
            Arm(
                all_of((self._unspent(event), self._condition(event))),
                event.weight,
                self._fire(event, after, site),
                site,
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
        writes = tuple(self._write(effect, prelude, site) for effect in sorted(effects, key=self.layout.model.rank))
        return prelude.before(Assign(writes, after))

    def _write(self, effect: Effect, prelude: Prelude, site: Site) -> tuple[int, Expr]:
        layout = self.layout
        if effect.kind == "move":
            return layout.things[effect.name].where, layout.place(effect.destination)
        number = layout.program.variables[effect.name]
        if not effect.formula:
            if (words := literal(effect.text)) is not None:
                return number, const(nfc(words))
            text = Expr("text", value=layout.text(effect.text, site.path))
            text.written = path_to(f"{site.path}/set", effect.name)
            return number, text
        value = prelude.lower(effect.formula)
        if effect.kind == "fair":
            bounds = layout.program.slots[number]
            value = _fair_step(slot(number), value, 0 if number == layout.program.health else bounds.low, bounds.high)
        return number, value if effect.kind == "set" else build("+", slot(number), value)

    def option(
        self, option: Option, path: str, state: str | None, default: str | None, visible: Expr, opener: Step | None
    ) -> tuple[Offer, Step]:
        """`default` is the nearest `to` around it.

        If it has a nested menu, firing goes to `opener`, which must lead on to the step that is given with the offer.
        """
        layout, back = self.layout, self.travel.back
        label = option.label
        if not is_fixed(label):
            layout.tally(path, label)
            label = layout.text(label, path)
        is_bare = not (option.text or option.effects or option.then or option.one_of or option.type or option.returns)
        is_bare = is_bare and not opener and path not in layout.tallies
        if is_bare and option.chance is None and option.call is None and option.to is not None:
            # Most options only lead somewhere, and this spares them a site.
            step = fired = self.travel.arrive(option.to)
        else:
            site = Site(Message("site.option", {"label": label or plain(option.caption)}), option.place, state, path)
            shown = self._show(option, self.outcome(on_hit(option, default), back, site, "then"), site)
            fired = self.effects(option.effects, shown, site)
            step = opener or fired
            if option.chance is not None:
                step = chance(option.chance, step, self.outcome(on_miss(option, default), back, site, "else"), site)
        if option.once:
            step = Assign(((self._marks[option], TRUE),), step)
        if option.visible:
            visible = all_of((visible, layout.lower(option.visible.expr)))
        offer = Offer(visible, layout.world.moved(step), label, option.place, state)
        offer.path = path
        if opener and option.text:
            offer.result = shown
        if option.condition or option.once or option.locked is not None:
            offer.is_sign = is_sign(option)
            condition = const(False) if offer.is_sign else self._condition(option)
            offer.open = all_of((visible, self._unspent(option), condition))
            if option.locked is not None:
                offer.locked = all_of((visible, self._unspent(option), negate(condition)))
                offer.reason = layout.text(option.locked)
        if option.ask is not None:
            offer.ask = layout.program.variables[option.ask]
        layout.program.written.append(offer)
        return offer, fired
