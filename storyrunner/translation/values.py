"""Showing the fixed values of text variables and formulas in translation. The story holds the original's."""

from collections.abc import Mapping

from storyrunner.core.expression import TRUE, Expr, const
from storyrunner.core.steps import path_to
from storyrunner.core.text import Cases, Fork, Formatted, Piece, Prose, Text
from storyrunner.model.story import Model


class ShownValues:
    def __init__(self, model: Model, translations: Mapping[str, Mapping[str, str]]) -> None:
        self._model = model
        self._words = {
            name: words
            for section, names in (("vars", model.variables), ("formulas", model.formulas))
            for name in names
            if (words := translations.get(f"{path_to(section, name)}/value"))
        }

    def translate(self, text: Text) -> Text:
        if not self._words:
            return text
        return tuple(
            each._replace(runs=tuple((self._piece(piece), style) for piece, style in each.runs))
            if isinstance(each, Prose)
            else each
            for each in text
        )

    def _piece(self, piece: Piece) -> Piece:
        if isinstance(piece, Fork):
            return piece._replace(texts=tuple(map(self.translate, piece.texts)))
        if isinstance(piece, Expr):
            return self._shown(piece, False) or piece
        if isinstance(piece, Formatted) and piece.format == "capital":
            return self._shown(piece.value, True) or piece
        return piece

    def _shown(self, expr: Expr, capital: bool, formula: str = "") -> Piece | None:
        """None if nothing in it is translated. `formula` is the one that it is a part of."""

        def insert(value: Expr) -> Piece:
            return Formatted("capital", value) if capital else value

        def cases(conditions: list[Expr], pieces: list[Piece]) -> Cases:
            return Cases(tuple(conditions), tuple((Prose(((piece, 0),)),) for piece in pieces))

        if expr.op == "const":
            words = self._words.get(formula, {}).get(expr.value)
            return None if words is None else insert(const(words))
        if expr.op == "if":
            sides = [self._shown(side, capital, formula) for side in expr.args[1:]]
            pieces = [new or insert(side) for new, side in zip(sides, expr.args[1:], strict=True)]
            return cases([expr.args[0]], pieces) if any(sides) else None
        if expr.op == "name" and (named := self._model.formulas.get(expr.value)):
            return self._shown(named.formula.expr, capital, expr.value) if named.type == "text" else None
        if expr.op == "name" and (values := self._words.get(expr.value)):
            # A bare name that is asked for would be compared whatever its capitals, and must be shown as it was typed.
            exact = Expr("if", (TRUE, expr, expr))
            conditions = [Expr("==", (exact, const(value))) for value in values]
            return cases(conditions, [*(insert(const(words)) for words in values.values()), insert(expr)])
        return None
