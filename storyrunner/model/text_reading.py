"""Reading the expressions and texts of a story."""

import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from storyrunner.core.expression import Expr, const
from storyrunner.core.operators import Type
from storyrunner.core.text import (
    Alternatives,
    Cases,
    Formatted,
    Media,
    Order,
    Paragraph,
    Piece,
    Plural,
    Text,
    Varying,
    When,
    parts,
    plain,
)
from storyrunner.findings.finding import Edit, Log, correction
from storyrunner.findings.rule import story_rules
from storyrunner.model import keys
from storyrunner.model.block_text import as_it_looks
from storyrunner.model.fields import TRUTHS, FieldReader, Fields
from storyrunner.model.lints.punctuation import corrected, report_colon_in_prose, warn_if_cut
from storyrunner.model.names import Names
from storyrunner.model.story import HEALTH, Formula, Model, Silence
from storyrunner.model.type_checking import TypeChecker, Use
from storyrunner.support.places import Place
from storyrunner.support.words import closest, code, nfc
from storyrunner.syntax.expressions import LanguageError, parse_expression
from storyrunner.syntax.markup import is_plain, parse_text
from storyrunner.syntax.markup_slips import Slip, is_end, stray_end
from storyrunner.syntax.yaml.nodes import NULLS, Mapping, Node, Scalar, Sequence, elements, is_null

_UNREADABLE = Expr("unreadable")
_WORTH_KEEPING = 40


class TextReader(FieldReader):
    """Types are checked last, because a flag may be set far below the place where it is read."""

    def __init__(self, model: Model, log: Log) -> None:
        super().__init__(log)
        self.model = model
        self.names = Names(model, log, self.lost)
        self._uses: dict[Expr, Use] = {}
        self._meters: list[Use] = []
        self._texts: dict[Node, Text] = {}
        self.owner = "story"
        """What is being read outside the states, such as `event rain`."""
        self._variations: Counter[str] = Counter()
        self._first_owners: dict[str, str] = {}

    def check_types(self) -> None:
        for use in self._uses.values():
            self.log.state = use.state
            if not self._is_stray_end(use):
                TypeChecker(self.names, use).check()
        for use in self._meters:
            self.log.state = use.state
            self._check_meter(use)
        self.log.state = None

    def _is_known(self, name: str) -> bool:
        return name in self.model.variables or name in self.model.formulas

    def _is_stray_end(self, use: Use) -> bool:
        """Only now is it known that `{end}` shows no variable."""
        expr = use.expr
        if expr.op != "name" or self._is_known(expr.value) or not is_end(expr.value):
            return False
        if not use.node.text[: expr.start].rstrip().endswith("{"):
            return False
        self._report(use.node, stray_end(use.node.text, expr))
        return True

    def _check_meter(self, use: Use) -> None:
        name, place = use.expr.value, use.node.part(use.expr.start, use.expr.end)
        variable = self.model.variables.get(name)
        if not variable and self._is_known(name):
            help = "Keep the value in a variable with a `min` and a `max`, and draw that."
            self.log.add("bad-expression", place, f"{code(name)} is a formula, and a meter draws a variable.", help)
        elif variable and variable.type == "number" and any(variable.open_sides):
            bounds = f"start: {variable.start}, {'min: 0, ' * (name != HEALTH)}max: {max(100, int(variable.start))}"
            message = f"A meter needs to know where {code(name)} is empty and where it is full."
            self.log.add("bad-expression", place, message, f"Give it bounds, as in `{name}: {{{bounds}}}`.")

    def formula(self, node: Node | None, wanted: Type | None, context: str = "") -> Formula | None:
        scalar = self.scalar(node, "a number or a sum" if wanted == "number" else "a condition")
        if not scalar:
            return None
        written = scalar.text.strip()
        if wanted != "number" and written.lower() in TRUTHS and written not in self.model.variables:
            return Formula(const(TRUTHS[written.lower()]), written, scalar)
        try:
            expr = parse_expression(scalar.text)
        except LanguageError as error:
            self._report(scalar, error)
            return Formula(_UNREADABLE, written, scalar)
        self._uses[expr] = Use(expr, scalar, wanted, context, self.log.state)
        return Formula(expr, written, scalar)

    def require(self, formula: Formula, wanted: Type) -> None:
        """Ask for a type that was not known when the formula was read."""
        if use := self._uses.get(formula.expr):
            self._uses[formula.expr] = use._replace(wanted=wanted)

    def forget(self, formula: Formula) -> None:
        self._uses.pop(formula.expr, None)

    def _report(self, node: Scalar, error: LanguageError) -> None:
        report = self.log.stop if error.rule == "limit" else self.log.add
        help = error.help
        if isinstance(error, Slip):
            start, end, new = error.fix
            place = node.part(start, end)
            is_found = place.source.text[place.start : place.end] == node.text[start:end]
            help = corrected(place, new, help + ": {}.") if is_found else f"{help}: {code(new)}."
        elif error.meant:
            help = correction(help, Edit(self.names.term(node, error.start, error.end), error.meant))
        report(error.rule, node.part(error.start, error.end), error.message, help)

    def text(self, node: Node | None) -> Text:
        if node is None:
            return ()
        if type(node) is Scalar and len(node.text) < _WORTH_KEEPING and "{" not in node.text:
            return () if node.text in NULLS and not node.style else self.prose(node)
        # Aliases can bring the same long text here a million times.
        if (text := self._texts.get(node)) is None:
            variations = self._variations[self._owner]
            if isinstance(node, Scalar):
                text = () if is_null(node) else self.prose(node)
            elif isinstance(node, Mapping):
                text = self._paragraph(node)
            else:
                text = tuple(chain.from_iterable(map(self.text, node.items)))
            # A `one_of` varies by itself in each place that an alias brings it to.
            if variations == self._variations[self._owner]:
                self._texts[node] = text
        return text

    @property
    def _owner(self) -> str:
        return self.owner if self.log.state is None else f"state {self.log.state}"

    def prose(self, node: Scalar) -> Text:
        if node.style in ("|", ">"):
            return self._parsed(as_it_looks(node))
        if node.source.has_hash:
            warn_if_cut(node, self.log)
        return plain(node.text.strip()) if is_plain(node.text) else self._parsed(node)

    def _parsed(self, node: Scalar) -> Text:
        verbatim, language = node.style == "|", self.model.language
        text = parse_text(node.text, verbatim, lambda error: self._report(node, error), self._alternatives, language)
        for part in parts(text) if "{" in node.text else ():
            for expr, wanted in _wants(part):
                use = self._uses[expr] = Use(expr, node, wanted, "", self.log.state)
                if isinstance(part, Formatted) and part.format == "meter":
                    self._meters.append(use)
        return text

    def vary_as_before(self, was: Node) -> None:
        """What is being read has been renamed. Its texts go on falling as they did under its first id."""
        for first in self.ids(was)[:1]:
            self._first_owners[self._owner] = f"{self._owner.partition(' ')[0]} {first}"

    def _salt(self) -> int:
        self._variations[owner := self._owner] += 1
        return zlib.crc32(
            f"{self._first_owners.get(owner, owner)} {self._variations[owner]}".encode("utf-8", "replace")
        )

    def _alternatives(self, order: Order, texts: tuple[Text, ...]) -> Alternatives:
        """The compiler gives those of events and options a clock of their own."""
        has_a_place = self._owner.startswith(("state ", "thing "))
        return Alternatives(order, texts, self._salt(), "visits" if has_a_place else "moves")

    def _paragraph(self, node: Mapping) -> Text:
        if node.entries and not any(map(_is_meant_as_key, node.entries)):
            report_colon_in_prose(node, self.log)
            return ()
        fields = self.fields(node, keys.PARAGRAPH)
        text, otherwise = self.text(fields.get("text")), self.text(fields.get("else"))
        if fields.keys() & {"image", "sound", "alt"}:
            text = self._media(node, fields)
        elif variations := fields.get("one_of"):
            texts = tuple(self.text(element) for element in elements(variations))
            if "text" in fields or (isinstance(variations, Sequence) and not texts):
                help = "List the texts to choose from under `one_of`, and give other text a paragraph of its own."
                self.log.add("bad-value", node, "A paragraph has either `text`, or a `one_of` with texts in it.", help)
                return ()
            text = (Varying(texts, self._salt()),)
        if condition := self.formula(fields.get("if"), "flag"):
            return (When(condition.expr, text, otherwise),)
        if "else" in fields and "if" not in fields and len(fields) == len(node.entries):
            self.log.add("bad-value", fields["else"], "This `else` has no `if`.", "Add an `if` beside it.")
        return text

    def _media(self, node: Mapping, fields: Fields) -> Text:
        kinds = [key for key in ("image", "sound", "text", "one_of") if key in fields]
        alt = self.text(fields.get("alt"))
        if len(kinds) > 1:
            message = f"A paragraph has either `{kinds[0]}` or `{kinds[1]}`."
            self.log.add("bad-value", node, message, "Give each a paragraph of its own, with a dash before it.")
        elif kinds in (["image"], ["sound"]):
            if file := self.scalar(fields[kinds[0]], "the name of a file"):
                self.model.media.append((file, bool(alt), self.log.state))
                return (Media("image" if "image" in kinds else "sound", nfc(file.text.strip()), alt),)
        elif len(fields) == len(node.entries):
            self.log.add("bad-value", fields["alt"], "This `alt` has no `image` or `sound`.", "Add one beside it.")
        return ()

    def silence(self, node: Node | None, *places: Place) -> None:
        """Read an `ignore`. The places are the name and the keys of what it stands on; the top level has none."""
        rules = self.scalars(node, "a rule")
        for rule in rules:
            if rule.text not in story_rules():
                meant = closest(rule.text, story_rules())
                help = f"Did you mean `{meant}`?" if meant else "`storyrunner explain` lists the rules."
                self.wrong(rule, "a rule", correction(help, Edit(rule, meant, is_name=True)) if meant else help)
        if not rules:
            return
        ids = frozenset(rule.text for rule in rules)
        self.model.silences.append(Silence(ids, places))
        if places and (inherited := tuple(_inherited(places[-1], places[-1]))):
            self.model.silences.append(Silence(ids, inherited, self.log.state))


def _wants(part: Piece | Paragraph) -> list[tuple[Expr, Type | None]]:
    match part:
        case Expr():
            return [(part, None)]
        case Cases(conditions):
            return [(condition, "flag") for condition in conditions]
        case Plural(number) | Formatted("meter", number):
            return [(number, "number")]
        case Formatted(_, words):
            return [(words, "text")]
    return []


def _inherited(node: Place, home: Place) -> Iterator[Place]:
    """The parts of a node that aliases and merges bring in from elsewhere."""
    if not home.holds(node):
        yield node
        home = node
    if isinstance(node, Mapping | Sequence):
        for inner in node.items if isinstance(node, Sequence) else chain.from_iterable(node.entries.values()):
            yield from _inherited(inner, home)


def _is_meant_as_key(words: str) -> bool:
    """As against the start of a sentence: `txet` and `Text` are, `Next` and `He said` are not."""
    if words.lower() in keys.PARAGRAPH.keys or words in keys.VOCABULARY.keys:
        return True
    return words.islower() and closest(words, keys.PARAGRAPH.keys) is not None
