"""Putting a translation's words into a compiled story.

The story is compiled from the original, and only then are its words replaced. So its slots, luck, marks and moves are
the original's, whatever the translation says.
"""

import re
from collections.abc import Iterator
from typing import Any

from storyrunner.compiler.slot_layout import Layout
from storyrunner.compiler.story import compile_story
from storyrunner.core.expression import Expr, any_of, const, equals, fold, slot
from storyrunner.core.program import Program, Thing
from storyrunner.core.steps import Assign, Branch, Offer, Pick, Show, Site, State, Step, Switch, path_to
from storyrunner.core.text import Prose, Text, is_fixed, rewrite
from storyrunner.model.reading_order import wordings
from storyrunner.support.graphs import reachable
from storyrunner.translation.lines import Original, paragraph_context
from storyrunner.translation.markup import with_paragraphs
from storyrunner.translation.values import ShownValues
from storyrunner.translation.wording import Wording

_NUMBER = re.compile(r"(.+?) *\((plural|singular)\)", re.IGNORECASE)


def translated_program(original: Original, language: str, wording: Wording) -> Program:
    """Its commands are still to be translated."""
    program = compile_story(original.model)
    program.original, program.written_in = original.program, program.language
    program.language, program.messages = language, wording.messages or None
    _Replacer(original, program, wording).replace()
    return program


class _Replacer:
    def __init__(self, original: Original, program: Program, wording: Wording) -> None:
        self._original, self._program, self._wording = original, program, wording
        self._made_up_forms = sorted(program.catalogue.forms - {"the", "a"})
        self._new: dict[str, Any] = {**wording.words, **dict(self._texts())}

    def _texts(self) -> Iterator[tuple[str, Text]]:
        """Compiled, by their ids."""
        model, translated = self._original.model, self._wording.texts
        # A layout of its own has the same slots, and keeps a translator's inserts from marking any as asked about.
        layout, values = Layout(model), ShownValues(model, self._wording.values)
        tallies = {each.name: number for number, each in enumerate(self._program.slots) if each.kind == "tally"}
        for part in self._original.manuscript.parts():
            for key, text in wordings(part):
                if isinstance(text, tuple):
                    id = f"{part.path}/{key}"

                    def change(number: int, prose: Prose, id: str = id) -> Text:
                        return values.translate(translated.get(paragraph_context(id, number), (prose,)))

                    text, tally = with_paragraphs(text, change), None if key == "reason" else tallies.get(part.path)
                    yield id, text if is_fixed(text) else rewrite(text, layout.lower, tally)

    def _put(self, record: object, path: str, *keys: str) -> None:
        for key in keys:
            if (id := f"{path}/{key}") in self._new:
                setattr(record, key, self._new[id])

    def replace(self) -> None:
        program, new = self._program, self._new
        self._put(program, "story", "title", "author", "intro", "status", "health_name")
        for number, page in enumerate(program.pages):
            path = path_to("pages", page.id)
            title, text = new.get(f"{path}/title", page.title), new.get(f"{path}/text", page.text)
            program.pages[number] = page._replace(title=title, text=text)
        for state in program.states:
            self._state(state)
        for thing in program.world.things:
            self._thing(thing)
        for step in reachable(_first_steps(program), _next_steps):
            self._step(step)
        for offer in program.written:
            self._put(offer, offer.path, "label", "reason")
            self._take_answers(offer)
        for number, answers in program.answers.items():
            # A hint gives the first answer that is as good as any.
            shown = self._wording.values[f"{path_to('vars', program.slots[number].name)}/value"]
            typed = self._wording.answers[program.slots[number].name]
            translated = (shown[each] for each in answers if typed.get(fold(shown.get(each, ""))) == each)
            program.answers[number] = tuple({fold(each): each for each in (*translated, *answers)}.values())

    def _state(self, state: State) -> None:
        path = state.path
        state._digest = state.digest
        self._put(state, path, "title", "text", "dark_text")
        state.chapter = self._wording.values["story/chapter"].get(state.chapter or "", state.chapter)
        if f"{path}/title" in self._new:
            state.article = state.forms = None
        if to := self._new.get(f"{path}/forms/to"):
            state.forms = {"to": to}

    def _thing(self, thing: Thing) -> None:
        path, lists, before = thing.path, self._wording.lists, self._original.catalogue
        self._put(thing, path, "description", "read", "fixed")
        thing.plural = before.is_plural(thing)
        thing.aliases = tuple(lists.get(f"{path}/aliases", thing.aliases))
        if names := lists.get(f"{path}/name"):
            thing.name, thing.aliases = names[0], (*names[1:], *thing.aliases)
            thing.article, thing.forms = "" if thing.article == "" else None, None
            if number := _NUMBER.fullmatch(thing.name):
                thing.name, thing.plural = number[1], number[2].lower() == "plural"
        else:
            thing.forms = {form: before.name(thing, form) for form in ("the", "a")} | (thing.forms or {})
        forms = {form: self._new[id] for form in self._wording.forms if (id := f"{path}/forms/{form}") in self._new}
        bare = dict.fromkeys(self._made_up_forms, thing.name)
        thing.forms = bare | (thing.forms or {}) | forms or None

    def _step(self, step: Step) -> None:
        if isinstance(step, Show) and step.path:
            self._put(step, step.path, "text")
            step.label = self._new.get(f"{step.path}/type", step.label)
        elif isinstance(step, Assign):
            for _, value in step.writes:
                if value.op == "text":
                    value.value = self._new.get(value.written, value.value)
        elif isinstance(site := getattr(step, "site", None), Site):
            holes = site.caption.holes
            holes.update({key: self._new[id] for key in holes if (id := f"{site.path}/{key}") in self._new})

    def _take_answers(self, offer: Offer) -> None:
        """A translated answer becomes the one that the story compares, as soon as it is typed."""
        if offer.ask is None:
            return
        spellings: dict[str, list[Expr]] = {}
        for typed, answer in self._wording.answers[self._program.slots[offer.ask].name].items():
            if typed != fold(answer):
                spellings.setdefault(answer, []).append(equals(Expr("fold", (slot(offer.ask),)), typed))
        after = offer.next
        for answer, tests in spellings.items():
            offer.next = Branch(any_of(tests), Assign(((offer.ask, const(answer)),), after), offer.next)


def _first_steps(program: Program) -> Iterator[Step]:
    yield from (step for state in program.states for step in (state.opening, state.settle))
    yield from (step for offer in program.written for step in (offer.next, offer.result) if step)
    yield from (offer.next for thing in program.world.things for offer in thing.moves.values())
    yield from (menu.settle for menu in program.menus)
    yield from (mend.step for mend in program.mends)


def _next_steps(step: Step) -> Iterator[Step]:
    if isinstance(step, Switch):
        yield from step.targets.values()
    elif isinstance(step, Pick):
        yield from (arm.next for arm in step.arms)
    for name in ("next", "yes", "no", "otherwise"):
        if after := getattr(step, name, None):
            yield after
