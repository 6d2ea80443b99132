"""Text, with its values, emphasis and conditions, as a story's paragraphs."""

import re
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.choices import LIFTED
from storyrunner.twine.conversion.constant_folding import negated
from storyrunner.twine.conversion.formulas import Formulas, clean
from storyrunner.twine.terms import Const, Op, Term, shown
from storyrunner.twine.traversal import bodies, contains, find, raw_text, transform, walk
from storyrunner.twine.tree import Body, If, Node, Pick, Print, Text
from storyrunner.twine.writing.yaml_emitter import WIDTH, Formula, Item, Map, Prose

_LONGEST_INLINE = 400
_DEEPEST_INLINE = 15
_SPACES = re.compile(r"[^\S\n]+")
_STAR = re.compile(r"(?<![ *])\*+|(?<!\*)\*++(?! )")
# Emphasis needs a word after its first star, and no letter outside either. Elsewhere `{""}` goes between.
_WORD = re.compile(r"""["'“‘(«]?(?:[^\W_]|\{\w)|\{|[\u3000-\u303f]""")
_BOUNDARY = re.compile(r"""[\s.,;:!?(\[—"'“”‘’\u3000-\u9fff\uff01-\uff60]|\Z|\{(?:if |else[ }]|end\})""")
_CASE = re.compile(r"(?<!\{)\{(?:if |else|end)[^{}]*\}\Z")
_LEFTOVER = re.compile(r"[\W_]*+(?:(?:\d+|\w)[.):][\W_]*+)*")


class _Run(NamedTuple):
    text: str
    style: str = ""
    is_code: bool = False


def escaped(text: str) -> str:
    """Text that is shown just as it stands."""
    return _STAR.sub(lambda stars: f'{{"{stars[0]}"}}', text.replace("{", "{{").replace("}", "}}"))


class ProseWriter:
    def __init__(self, formulas: Formulas) -> None:
        self._formulas = formulas

    def text(self, body: Body) -> Item | None:
        paragraphs = self._paragraphs(body)
        return paragraphs[0] if len(paragraphs) == 1 and isinstance(paragraphs[0], str) else paragraphs or None

    def label(self, body: Body) -> Item | None:
        styles = {node.style for node in walk(body) if isinstance(node, Text | Print)}
        nodes = transform(body, lambda n: [Text(n.text.replace("\n", " "), n.style) if isinstance(n, Text) else n])
        if len(styles) == 1:
            nodes = [replace(node, style="") if isinstance(node, Text | Print) else node for node in nodes]
        return next(iter(_finish(self._runs(nodes))), None)

    def template(self, pieces: tuple[Term, ...]) -> str:
        """The value of a text variable."""
        words = {p: escaped(clean(shown(p.value).replace("\n", " "))) for p in pieces if isinstance(p, Const)}
        return "".join(words[piece] if isinstance(piece, Const) else self._value(piece) for piece in pieces)

    def _value(self, term: Term) -> str:
        return f"{{{self._formulas.write(term, self._formulas.variables.kind_of(term) or 'text')}}}"

    def _paragraphs(self, nodes: Body) -> list[Item]:
        done, start = list[Item](), 0
        for index, node in enumerate(nodes):
            if isinstance(node, Text) or _is_blank(node):
                continue
            if queries.has_media([node]) or not (isinstance(node, Print) or _is_phrase(nodes, start, index)):
                done += [*_finish(self._runs(nodes[start:index])), *self._paragraph(node)]
                start = index + 1
        return done + _finish(self._runs(nodes[start:]))

    def _paragraph(self, node: Node) -> list[Item]:
        match node:
            case Print(Op(kind, (Const(str(file)), Const(str(alt))))):
                return [Map({kind: file, "alt": Prose(escaped(clean(alt)))}, compact=True)]
            case Pick(outcomes):
                texts = [self.text(body) or "" for body in outcomes]
                return [Map({"one_of": texts})] if any(texts) else []
        assert isinstance(node, If)
        paragraph: Item | None = None
        for branch in reversed(node.branches):
            text, condition = self.text(branch.body), branch.condition
            if condition is None:
                paragraph = text
            elif text or paragraph:
                if not text:
                    condition, text, paragraph = negated(condition), paragraph, None
                entries: dict[str, Item] = {"if": Formula(self._formulas.condition(condition)), "text": text or ""}
                otherwise = paragraph[0] if isinstance(paragraph, list) and len(paragraph) == 1 else paragraph
                paragraph = Map(entries | ({"else": otherwise} if otherwise else {}))
        return paragraph if isinstance(paragraph, list) else [paragraph] if paragraph else []

    def _runs(self, nodes: Body) -> list[_Run]:
        runs: list[_Run] = []
        for node in nodes:
            if isinstance(node, If | Pick) and _is_blank(node):
                blanks = raw_text([node])  # A choice between spaces, line breaks and the places where links were.
                node = Text(LIFTED * (LIFTED in blanks) + ("\n" if "\n" in blanks else " " * (" " in blanks)))
            if isinstance(node, Text):
                runs.append(_Run(clean(node.text), node.style))
            elif isinstance(node, Print):
                runs.append(_Run(self._value(node.value), node.style, True))
            elif isinstance(node, If):
                for index, branch in enumerate(node.branches):
                    test = f"if {self._formulas.condition(branch.condition)}" if branch.condition else ""
                    runs += [_Run(f"{{{('else ' * bool(index) + test).strip()}}}", "", True), *self._runs(branch.body)]
                runs.append(_Run("{end}", "", True))
            elif isinstance(node, Pick):
                # A list drops the spaces at the ends of its texts, so they go around it.
                texts = [raw_text(body) for body in node.bodies]
                runs.append(_Run(" " * any(text[:1] == " " for text in texts)))
                for index, body in enumerate(node.bodies):
                    runs.append(_Run(" | " if index else "{random: ", "", True))
                    for run in self._runs(body):
                        pieces = [run.text] if run.is_code else re.split(r"(\|)", run.text)
                        runs += [_Run('{"|"}', run.style, True) if p == "|" else run._replace(text=p) for p in pieces]
                runs += [_Run("}", "", True), _Run(" " * any(text[-1:] == " " for text in texts))]
        return runs


def _is_phrase(nodes: Body, start: int, index: int) -> bool:
    """The choice at this index is part of a sentence, or short and part of a line."""
    before, choice = nodes[max(start, index - 20) : index], [nodes[index]]
    words, goes_on = raw_text(choice), bool(queries.line_goes_on(nodes, index + 1))
    if _depth(choice) > _DEEPEST_INLINE:
        return False
    if "\n" not in words and len(words) < _LONGEST_INLINE:
        line = raw_text(before).rpartition("\n")[2].strip(" " + LIFTED)
        return goes_on or bool(line) or queries.ends_mid_sentence(before)
    leads_in = queries.ends_mid_sentence(before) and queries.line_goes_on(choice)
    return leads_in or (goes_on and queries.ends_mid_sentence(choice))


def _depth(body: Body) -> int:
    return max((1 + _depth(inner) for node in body for inner in bodies(node)), default=0)


def _is_blank(node: Node) -> bool:
    texts = (inner.text.replace(LIFTED, "").replace("- ", "").strip() for inner in find([node], Text))
    return not contains([node], Print) and not any(texts)


def _finish(runs: list[_Run]) -> list[Item]:
    lines: list[list[_Run]] = [[]]
    for run in runs:
        first, *others = run.text.split("\n")
        lines[-1].append(run._replace(text=first))
        lines += [[run._replace(text=text)] for text in others]
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(line for line in map(_line, lines) if line is not None)).strip("\n")
    paragraphs = text.split("\n\n")
    is_live = any(run.is_code and run.text in ("{end}", "}") for run in runs)
    if is_live or not any(len(paragraph) > 2 * WIDTH and "\n" not in paragraph for paragraph in paragraphs):
        return [Prose(text)] if text else []
    # Line breaks need a block that cannot be wrapped, so long paragraphs get blocks of their own.
    return [Prose("\n\n".join(alike)) for _, alike in groupby(paragraphs, key=lambda paragraph: "\n" in paragraph)]


def _line(runs: list[_Run]) -> str | None:
    """None if the line held only links."""
    bare = "".join(run.text for run in runs)
    if (LIFTED in bare and _LEFTOVER.fullmatch(bare.replace(LIFTED, ""))) or bare.strip() == "-":
        return None
    pieces: list[_Run] = []
    for run in runs:
        if text := run.text if run.is_code else _SPACES.sub(" ", run.text.replace(LIFTED, "")):
            # A space between two runs of one style belongs to both.
            pieces.append(_Run(text, pieces[-1].style if text == " " and pieces else run.style, run.is_code))
    line = ""
    for style, group in groupby(pieces, key=lambda run: run.style):
        parts = [(code, "".join(run.text for run in same)) for code, same in groupby(group, lambda run: run.is_code)]
        text = "".join(part if is_code else escaped(_SPACES.sub(" ", part)) for is_code, part in parts)
        text = text.lstrip(" ") if not line or line.endswith(" ") else text
        touches = line.endswith("*") and not _BOUNDARY.match(text) and text[0] != ")"
        after_case = _CASE.search(line[-200:])
        if style and (words := text.strip(" ")):
            touches = text[0] != " " and (not _BOUNDARY.match(line[-1:]) or line[-1:] == text[0]) and not after_case
            inside = ("" if _WORD.match(words) else '{""}') + re.sub(r"^\*|\*$", '{"*"}', words)
            text = text.replace(words, f"{style}{inside}{style}", 1)
        line += '{""}' * touches + text
    return line.strip(" ")
