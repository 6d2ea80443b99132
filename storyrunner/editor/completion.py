"""What to offer at the cursor."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from storyrunner.core.operators import QUERIES
from storyrunner.editor.cursor import Path, Spot, definitions_in, spot_at
from storyrunner.editor.grammar import BLANK, FileKind, keys_at, looked_up, words_at
from storyrunner.editor.spelling import as_scalar, as_term, escaped
from storyrunner.findings.rule import all_rules
from storyrunner.model.fields import TRUTHS
from storyrunner.model.mentions import Mention, Term
from storyrunner.model.story import HEALTH, HERE, PLAYER, Model
from storyrunner.syntax.expressions import FUNCTIONS
from storyrunner.syntax.markup_slips import ORDERS

_OPEN_INSERT = re.compile(r"(?<!\{)(?:\{\{)*+\{([^{}:]*+)\Z")
_ARGUMENT = re.compile(r"""(\w+)\(\s*+([^(),]++,\s*+)?((?:\\?"|'{1,2})?+[^()"',]*+)\Z""")
_IN_QUOTES = re.compile(r"""(?:[^"']|"[^"]*+"|'[^']*+')*+["']""")
_WORD = re.compile(r"[^\s!-/:-@\[-^`{-~]*+\Z")
_SET = re.compile(r"\bset: +(\w+) *[\n,}]")
_LOOKED_AT = 400
_SECTIONS = {
    "states": "state",
    "events": "event",
    "items": "item",
    "characters": "character",
    "flags": "flag",
    "vars": "variable",
    "formulas": "formula",
}
_TAGS = {
    "if ": "Shows what follows, up to {else} or {end}, when the condition holds.",
    "else if ": "Another case of an {if}.",
    "else": "The last case of an {if}.",
    "end": "Closes an {if}.",
    **{f"{order}: ": f"A list of texts, as in {{{order}: a | b}}." for order in ORDERS},
    "plural ": "As in {plural coins: coin | coins}.",
    "capital(": "The text, with its first letter as a capital.",
    "meter(": "A bar, for a number with a min and a max.",
}


class Suggestion(NamedTuple):
    label: str
    kind: Literal["key", "word", "function", "name"]
    detail: str
    start: int
    """It replaces the text from here to the cursor."""
    text: str


class Known:
    """A story's names. Its texts are as they are now, and its model may be from before the last edits."""

    def __init__(self, texts: Iterable[str], model: Model | None) -> None:
        self._texts, self.model = texts, model

    def fitting(self, wanted: Iterable[str]) -> dict[str, str]:
        """Each with what it is."""
        defined = list(self._defined())
        return {name: noun for want in wanted for name, noun in defined if self._fits(want, name, noun)}

    def _defined(self) -> Iterator[tuple[str, str]]:
        for text in self._texts:
            yield from ((name, "flag") for name in _SET.findall(text))
            for section, name in definitions_in(text):
                if section == HEALTH or (section in _SECTIONS and name not in ("", "<<")):
                    yield (HEALTH, "number") if section == HEALTH else (name, _SECTIONS[section])
        if self.model:
            yield from ((name, variable.type) for name, variable in self.model.variables.items())
            yield from ((id, "state") for id, state in self.model.states.items() if not state.written)
        yield from ((PLAYER, "place"), (HERE, "place"))

    def _fits(self, wanted: str, name: str, noun: str) -> bool:
        model = self.model
        if wanted in ("room", "place") and noun == "state":
            return not model or name not in model.states or bool(model.states[name].room)
        if wanted == "place" and noun in ("item", "character"):
            return not model or name not in model.things or noun == "character" or model.things[name].is_container
        if noun == "variable" and model and name in model.variables:
            return False
        if noun in ("flag", "variable", "number", "text"):
            return "variable" in wanted or (wanted == "flag" and noun in ("flag", "variable"))
        return wanted == "flag or variable" if noun == "formula" else noun in wanted.split(" or ")


def suggestions(text: str, offset: int, kind: FileKind, known: Known) -> Iterable[Suggestion]:
    """A name that fits both as a key and as a value is offered once."""
    return {(each.label, each.kind): each for each in _suggestions(text, offset, kind, known)}.values()


def _suggestions(text: str, offset: int, kind: FileKind, known: Known) -> Iterator[Suggestion]:
    if not (spot := spot_at(text, offset)):
        return
    typed = text[max(spot.start, offset - _LOOKED_AT) : offset]
    if insert := _OPEN_INSERT.search(typed):
        if any(_looked_up(spot, kind, known, f"{{{BLANK}}}", is_key) for is_key in (False, spot.role != "value")):
            yield from _in_expression(insert[1], offset, spot.style, known)
            begun = insert[1].lstrip()
            tags = _TAGS if _WORD.fullmatch(begun) else {}
            yield from (Suggestion(tag.strip(" :("), "word", tags[tag], offset - len(begun), tag) for tag in tags)
        return
    if spot.role != "value":
        colon = "" if spot.style or re.match(r"\w*:", text[offset : offset + 40]) else ": "
        for key, description in keys_at(kind, spot.path).items():
            if key not in spot.siblings and key != "<<":
                yield Suggestion(key, "key", description, spot.start, key + colon)
        if mention := _looked_up(spot, kind, known, BLANK, is_key=True):
            yield from _names(mention, spot, known, "", colon)
        elif text.endswith("{", 0, spot.start) and _looked_up(spot, kind, known, f"{{{BLANK}}}"):
            # A text that begins with an insert, and has no quotes yet.
            yield from _in_expression(typed, offset, "", known)
    if spot.role != "key":
        space = " " * text.endswith(":", 0, spot.start)
        for word in words_at(kind, spot.path):
            if word not in TRUTHS or word in ("true", "false"):
                summary = all_rules()[word].summary if word in all_rules() else ""
                yield Suggestion(word, "word", summary, spot.start, space + word)
        if mention := _looked_up(spot, kind, known, BLANK):
            is_expression = isinstance(mention.place, Term)
            yield from (
                _in_expression(typed, offset, spot.style, known)
                if is_expression
                else _names(mention, spot, known, space)
            )


def _looked_up(spot: Spot, kind: FileKind, known: Known, written: str, is_key: bool = False) -> Mention | None:
    path = spot.path
    if kind == "walkthrough":
        likes: dict[str | None, Path] = {"state": ("start",), "if": ("promises", "never")}
        path = likes.get(next(filter(None, reversed(path)), None), ())
    # What a variable is set to depends on its type.
    assigned = path[-1] if "set" in path[-3:-1] else None
    variable = known.model.variables.get(assigned or "") if known.model else None
    variables: dict[str, object] = {assigned: "" if variable and variable.type == "text" else 0} if assigned else {}
    return looked_up(path, {written: 1} if is_key else written, variables)


def _names(mention: Mention, spot: Spot, known: Known, before: str, after: str = "") -> Iterator[Suggestion]:
    for name, noun in known.fitting([mention.wanted]).items():
        if name not in spot.siblings or spot.role == "value":
            yield Suggestion(name, "name", noun, spot.start, before + as_scalar(name, spot.style) + after)


def _in_expression(typed: str, offset: int, style: str, known: Known) -> Iterator[Suggestion]:
    if (call := _ARGUMENT.search(typed)) and call[1] in QUERIES:
        forms = [f"x, {BLANK}"] if call[2] else [BLANK, f"{BLANK}, x"]
        mentions = (looked_up(("promises", "never"), f"{call[1]}({form})") for form in forms)
        quote = call[3].lstrip("\\")[:1]
        for name, noun in known.fitting([mention.wanted for mention in mentions if mention]).items():
            term = as_term(name, style, quote if quote in "'\"" else "")
            yield Suggestion(name, "name", noun, offset - len(call[3]), escaped(term, style))
    elif not _IN_QUOTES.match(typed.replace("''", "'") if style == "'" else typed):
        word = _WORD.search(typed)
        start = offset - len(word[0]) if word else offset
        for name, noun in known.fitting(["flag or variable"]).items():
            yield Suggestion(name, "name", noun, start, name)
        for name, example in FUNCTIONS.items():
            yield Suggestion(name, "function", example.replace("`", ""), start, f"{name}(")
