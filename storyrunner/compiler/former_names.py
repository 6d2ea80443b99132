"""Spelling a part of a story as it was before its renames. Old saves know it by checksums of that spelling."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice, product
from typing import TypeVar

from storyrunner.core.expression import Expr
from storyrunner.core.printing import spelled
from storyrunner.model.story import Event, Formula, Model, StateDef, ThingDef, Variable
from storyrunner.syntax.yaml.nodes import Scalar

Spelt = TypeVar("Spelt")
_MOST_SPELLINGS = 256


class Spelling:
    """Gives each name as it is now."""

    def name(self, kind: str, name: str | None) -> str | None:
        return name

    def formula(self, formula: Formula) -> str:
        return formula.written


class FormerSpellings(Spelling):
    """A save may be from between any two renames, so each name is tried in each of its forms."""

    def __init__(self, model: Model) -> None:
        parts: dict[str, Mapping[str, StateDef | Event | ThingDef | Variable]]
        parts = {"state": model.states, "event": model.events, "thing": model.things, "variable": model.variables}
        self.was = {(kind, name): part.was for kind, named in parts.items() for name, part in named.items() if part.was}
        self.present = {(kind, name) for kind, named in parts.items() for name in named} if self.was else set()
        self.keys: dict[str, str] = {}
        """See `Program.former_keys`."""
        self._rooms = {id for id, state in model.states.items() if state.room} if self.was else set()
        self._forms: dict[tuple[str, str], tuple[str, ...]] = {}
        self._chosen: dict[tuple[str, str], str] = {}

    def each(self, spell: Callable[[Spelling], Spelt]) -> Iterator[Spelt]:
        self._forms, self._chosen = {}, {}
        spell(self)
        names = self._forms.copy()
        for forms in islice(product(*names.values()), 1, _MOST_SPELLINGS):
            self._chosen = dict(zip(names, forms, strict=True))
            yield spell(self)

    def _choose(self, key: tuple[str, str], forms: tuple[str, ...]) -> str:
        self._forms[key] = forms
        return self._chosen.get(key, forms[0])

    def name(self, kind: str, name: str | None) -> str | None:
        if kind == "place":
            kind = "state" if name in self._rooms else "thing"
        was = self.was.get((kind, name or ""))
        return self._choose((kind, name), (name, *was)) if name and was else name

    def formula(self, formula: Formula) -> str:
        if not isinstance(formula.place, Scalar) or formula.expr.op == "const":
            return formula.written
        text = formula.place.text
        for kind, term in sorted(_names_in(formula.expr), key=lambda each: -each[1].start):
            written, name = text[term.start : term.end], self.name(kind, term.value)
            quote = written[0] if written[0] in "'\"" else ""
            # The quotes may have come with the new name.
            if quote and any(other == term.value for _, other in self._forms):
                quote = self._choose(("quotes", term.value), (quote, ""))
            if name != term.value:
                former = f"{quote}{name}{quote}" if quote else spelled(Expr("id", value=name))
                text = text[: term.start] + former + text[term.end :]
        return text.strip()


def _names_in(expr: Expr) -> Iterator[tuple[str, Expr]]:
    for part in expr.walk():
        if part.op == "name":
            yield "variable", part
        elif part.args and part.args[0].op == "id":
            is_thing = part.op in ("has", "opened") or len(part.args) == 2
            yield from zip(("thing", "place") if is_thing else ("state",), part.args, strict=False)
