"""The core as the runtime reads it: without places, sites and all else that only the analyses need."""

import json
from collections.abc import Iterable
from itertools import takewhile
from typing import Any

from storyrunner.core import steps
from storyrunner.core.expression import FALSE, TRUE, Expr, Value
from storyrunner.core.limits import overrun
from storyrunner.core.program import Menu, OnceMark, Program, Slot, Thing
from storyrunner.core.serialisation.shapes import MOST_EXACT
from storyrunner.core.steps import Offer, State, Step, Wait
from storyrunner.core.text import (
    Alternatives,
    Cases,
    Formatted,
    Media,
    Message,
    Paragraph,
    Piece,
    Plural,
    Prose,
    Text,
    When,
)
from storyrunner.messages import capital
from storyrunner.publish.edition.vocabulary import Words
from storyrunner.publish.edition.wording import labels, name_forms, plural_positions
from storyrunner.rendering.inserts import brings_its_space
from storyrunner.runtime.once_matching import is_telling
from storyrunner.runtime.saves import story_field
from storyrunner.support.words import shorten

Row = dict[str, Any]


class Tables:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.languages: set[str] = set()
        """Those whose plural rules its texts go by."""
        self.has_capitals = False
        self._catalogue = program.catalogue
        self._words = Words(program)
        self._steps: dict[Step, int] = {}
        self._unwritten: list[Step] = []
        self._offers: dict[Offer, int] = {}
        self._offer_rows: list[Row] = []
        self._texts: list[Text] = [()]
        self._expressions: list[Any] = [["const", False], ["const", True]]
        self._by_object: dict[object, int] = {FALSE: 0, TRUE: 1}
        self._by_form: dict[str, int] = {}

    def write(self) -> Row:
        program, world = self.program, self.program.world
        bounds: dict[Any, int] = {}
        slots = [bounds.setdefault(self._bounds(*each), len(bounds)) for each in enumerate(program.slots)]
        numbers = {(menu.wait.state, menu.wait.around): number for number, menu in enumerate(program.menus, 1)}
        data = {
            "id": program.id,
            "title": program.title,
            "author": program.author,
            "allowsUndo": program.allows_undo,
            "allowsHint": program.allows_hint,
            "isTyped": program.adventure and not program.by_menu,
            "byMenu": program.by_menu,
            "intro": self._text(program.intro),
            "status": None if program.status is None else self._text(program.status),
            "pages": [
                {"id": page.id, "title": page.title, "text": self._text(page.text), "names": self._words.of_page(page)}
                for page in program.pages
            ],
            "start": self._step(program.start),
            "back": self._step(world.back),
            "slots": slots,
            "ranges": [self._range(*each) for each in bounds],
            "variables": [
                {
                    "name": name,
                    "slot": slot,
                    "was": [old for old in program.slots[slot].was if old not in program.variables],
                }
                for name, slot in program.variables.items()
            ],
            "tallies": [[slot.name, number] for number, slot in enumerate(program.slots) if slot.kind == "tally"],
            "health": program.health,
            "states": list(map(self._state, program.states)),
            "things": list(map(self._thing, world.things)),
            "places": {
                str(number): ["room" if isinstance(place, State) else "holder", place.number]
                for number, place in world.places.items()
            },
            "dark": self._expression(world.dark),
            "countsMoves": world.counts_moves,
            "options": self._offer_list(program.options),
            "menus": [self._menu(menu, numbers) for menu in program.menus],
            "marks": list(map(mark_row, program.marks)),
            "mends": [{"id": mend.id, "was": mend.was, "step": self._step(mend.step)} for mend in program.mends],
            "renamedEvents": program.renamed_events,
            "formerKeys": dict(program.former_keys),
            "signature": story_field(program),
            "overrun": self._step_row(overrun(program.place, None)),
            "offers": self._offer_rows,
            "lexicon": self._words.lexicon(),
        }
        # These lists grow as they are read. The texts come last, so that a translation's logic has the same rows.
        data["steps"] = [self._step_row(step) for step in self._unwritten]
        data["texts"] = [self._blocks(text) for text in self._texts]
        return data | {"expressions": self._expressions}

    def _bounds(self, number: int, slot: Slot) -> tuple[Any, ...]:
        """With the type, since 1 and true are equal."""
        return type(slot.start), slot.start, slot.low, slot.high, self.program.overflows.get(number)

    def _range(self, _: type, start: Value, low: int, high: int, overflow: Any) -> Row:
        sides = [side for side in ("below", "above") if overflow and getattr(overflow, side)]
        faults = {side: self._step_row(overflow.fail) for side in sides}
        return {"start": _exact(start), "low": _exact(low), "high": _exact(high), **faults}

    def _state(self, state: State) -> Row:
        return {"id": state.id, "visits": state.visits, "digest": state.digest} | _some(
            was=state.was,
            text=self._text(state.text),
            heading=capital(state.heading) if state.room else state.title,
            chapter=state.chapter,
            ending=state.ending,
            firstWords=state.ending and not state.title and self._first_words(state.text),
            supplied=not state.written,
            room=state.room,
            darkText=self._text(state.dark_text),
            offers=isinstance(state.stop, Wait) and self._offer_list(state.stop.offers),
        )

    def _first_words(self, text: Text) -> str:
        """As far as they are the same for every reader, so that they give away no case that was not seen."""
        first = next((each for each in text if not isinstance(each, Media)), None)
        if not isinstance(first, Prose):
            return first.words(self._catalogue) if isinstance(first, Message) else ""
        fixed = list(takewhile(lambda run: isinstance(run[0], str), first.runs))
        words = "".join(str(piece) for piece, _ in fixed).strip()
        return words and shorten(words + "…" * (len(fixed) < len(first.runs)))

    def _menu(self, menu: Menu, numbers: dict[tuple[State, Offer | None], int]) -> Row:
        state, opener = menu.wait.state, menu.wait.around
        assert opener
        row = {
            "state": state.number,
            "parent": numbers.get((state, opener.around), 0),
            "mark": mark_row(menu.mark._replace(slot=numbers[state, opener])),
            "label": self._text(opener.label),
            "typed": opener.typed_in(self._catalogue),
            "offers": self._offer_list(menu.wait.offers),
        }
        result = opener.result
        return (
            row | _some(result=self._text(result.text), tally=result.tally) if isinstance(result, steps.Show) else row
        )

    def _thing(self, thing: Thing) -> Row:
        row = {
            "number": thing.number,
            "id": thing.id,
            "where": thing.where,
            "moves": {verb: self._offer(offer) for verb, offer in thing.moves.items()},
            "words": self._words.of_thing(thing),
            **name_forms(self._catalogue, thing),
        }
        row |= {"key": thing.key.number} if thing.key else {}
        row |= {} if thing.fixed is None else {"fixed": self._text(thing.fixed)}
        return row | _some(
            was=thing.was,
            isCharacter=thing.is_character,
            keep=thing.keep,
            inside=thing.inside,
            opened=thing.opened,
            description=self._text(thing.description),
            read=self._text(thing.read),
            options=self._offer_list(thing.options),
        )

    def _offer_list(self, offers: Iterable[Offer]) -> list[int]:
        return list(map(self._offer, offers))

    def _offer(self, offer: Offer) -> int:
        if offer not in self._offers:
            self._offers[offer] = len(self._offers)
            row = {"open": self._expression(offer.open), "next": self._step(offer.next)}
            row |= _some(
                label=self._text(offer.label),
                locked=self._expression(offer.locked),
                reason=self._text(offer.reason),
                ask=offer.ask,
            )
            if offer.commands:
                row |= _some(rank=offer.rank, builtIn=offer.built_in)
                row |= self._words.of_offer(offer) | labels(self.program, offer)
            self._offer_rows.append(row)
        return self._offers[offer]

    def _step(self, step: Step) -> int:
        while type(step) is steps.Note and step.fired:
            step = step.next
        if isinstance(step, Wait | steps.End):
            return -1
        if step not in self._steps:
            self._steps[step] = len(self._steps)
            self._unwritten.append(step)
        return self._steps[step]

    def _step_row(self, step: Step) -> list[Any]:
        to = self._step
        match step:
            case steps.Enter():
                return ["enter", to(step.next), step.state.number, *[True] * step.resumed]
            case steps.Describe():
                return ["describe", to(step.next), *[step.container] * (step.container is not None)]
            case steps.Assign():
                return ["assign", to(step.next), [self._write(*write) for write in step.writes]]
            case steps.Branch():
                return ["branch", to(step.no), to(step.yes), self._expression(step.condition)]
            case steps.Switch():
                return ["switch", {str(value): to(target) for value, target in step.targets.items()}, step.slot]
            case steps.Chance():
                return ["chance", to(step.no), to(step.yes), *map(_exact, step.odds.as_integer_ratio())]
            case steps.Roll():
                return ["roll", to(step.next), step.slot, step.count, _exact(step.sides)]
            case steps.Pick():
                arms = [[self._expression(arm.condition), _exact(arm.weight), to(arm.next)] for arm in step.arms]
                return ["pick", to(step.otherwise), arms]
            case steps.Show():
                return ["show", to(step.next), self._text(step.text), step.kind, step.label, step.tally or 0]
            case steps.Note():
                return ["try", to(step.next)]
            case steps.Fail():
                return ["fail", step.rule, step.message]
        raise TypeError(f"The page's runtime has no step {type(step).__name__}.")

    def _write(self, slot: int, value: Expr) -> list[Any]:
        reads = slot == self.program.health and any(part.op == "slot" and part.value == slot for part in value.walk())
        return [slot, self._expression(value), *[True] * reads]

    def _expression(self, expr: Expr) -> int:
        if expr not in self._by_object:
            args: list[Any] = list(map(self._expression, expr.args))
            if expr.op in ("and", "or", "+"):
                args = [args]
            elif expr.op == "text":
                args = [self._text(expr.value)]
            elif expr.op == "case":
                args.insert(0, self._table(expr.value))
            elif expr.value is not None:
                args.insert(0, _exact(expr.value))
            self._by_object[expr] = self._share([expr.op, *args])
        return self._by_object[expr]

    def _table(self, table: dict[int, Expr]) -> int:
        """One table serves every thing that looks into it."""
        if id(table) not in self._by_object:
            rows = {str(key): self._expression(row) for key, row in table.items()}
            self._by_object[id(table)] = self._share(["table", rows])
        return self._by_object[id(table)]

    def _share(self, form: list[Any]) -> int:
        number = self._by_form.setdefault(json.dumps(form), len(self._expressions))
        if number == len(self._expressions):
            self._expressions.append(form)
        return number

    def _text(self, text: Text) -> int:
        if text:
            self._texts.append(text)
        return len(self._texts) - 1 if text else 0

    def _blocks(self, text: Text) -> list[Any]:
        return list(map(self._block, text))

    def _block(self, paragraph: Paragraph) -> Any:
        if isinstance(paragraph, Prose):
            runs, verbatim = paragraph
            if len(runs) == 1 and type(runs[0][0]) is str and runs[0][0] and not runs[0][1] and not verbatim:
                return runs[0][0]
            return ["prose", [[self._piece(piece), style] for piece, style in runs], verbatim]
        if isinstance(paragraph, Message):
            return paragraph.words(self._catalogue)
        if isinstance(paragraph, Media):
            return ["media", self._blocks(paragraph.alt), {"kind": paragraph.kind, "file": paragraph.file}]
        if isinstance(paragraph, When):
            return ["when", list(map(self._blocks, paragraph[1:])), self._expression(paragraph.condition)]
        return ["varying", list(map(self._blocks, paragraph.texts)), paragraph.salt]

    def _piece(self, piece: Piece) -> Any:
        if isinstance(piece, str):
            return piece
        row = _some(bringsSpace=brings_its_space(piece))
        if isinstance(piece, Expr):
            return row | {"kind": "value", "value": self._expression(piece)}
        if isinstance(piece, Formatted):
            self.has_capitals |= piece.format == "capital"
            value = piece.value.value if piece.format == "meter" else self._expression(piece.value)
            return row | {"kind": piece.format, "value": value}
        row["texts"] = list(map(self._blocks, piece.texts))
        match piece:
            case Cases():
                return row | {"kind": "cases", "conditions": list(map(self._expression, piece.conditions))}
            case Plural():
                self.languages.add(piece.language)
                by = {"value": self._expression(piece.number), "language": piece.language}
                return row | by | {"kind": "plural", "positions": plural_positions(piece.language, len(piece.texts))}
            case Alternatives():
                return row | {"kind": piece.order, "salt": piece.salt, "clock": piece.clock}


def _some(**fields: Any) -> Row:
    """Those that are not false, 0 or empty."""
    return {name: value for name, value in fields.items() if value}


def _exact(value: Value) -> Any:
    return {"big": str(value)} if isinstance(value, int) and abs(value) > MOST_EXACT else value


def mark_row(mark: OnceMark) -> Row:
    return mark._asdict() | _some(isTelling=is_telling(mark))
