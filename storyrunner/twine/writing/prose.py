"""Text, with its values, emphasis and conditions, as a story's paragraphs."""

import re
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.choices import LIFTED
from storyrunner.twine.conversion.constant_folding import negated
from storyrunner.twine.conversion.formulas import Formulas, Untranslatable, clean, quoted
from storyrunner.twine.terms import Const, Op, Term, is_op, op, shown, uses
from storyrunner.twine.traversal import bodies, raw_text, transform, walk
from storyrunner.twine.tree import Body, If, Node, Pick, Print, Text, with_else
from storyrunner.twine.writing.yaml_emitter import WIDTH, Formula, Item, Map, Prose

_LONGEST_INLINE = 400
_MOST_COPIES = 8
_SPACES = re.compile(r"[^\S\n]+")
_STAR = re.compile(r"(?<![ *])\*+|(?<!\*)\*++(?! )")
# Emphasis needs a word after its first star, and no letter outside either. Elsewhere `{""}` goes between.
_WORD = re.compile(r"""["'“‘(«]?[^\W_]|\{|[\u3000-\u303f]""")
_BOUNDARY = re.compile(r"""[\s.,;:!?(\[—"'“”‘’\u3000-\u9fff\uff01-\uff60]|\Z""")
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

    def text(self, body: Body, copies: int = _MOST_COPIES) -> Item | None:
        paragraphs = self._paragraphs(list(body), copies)
        if not paragraphs:
            return None
        return paragraphs[0] if len(paragraphs) == 1 and isinstance(paragraphs[0], str) else paragraphs

    def label(self, body: Body) -> Item | None:
        styles = {node.style for node in walk(body) if isinstance(node, Text | Print)}
        nodes = transform(body, lambda n: [Text(n.text.replace("\n", " "), n.style) if isinstance(n, Text) else n])
        if len(styles) == 1:
            nodes = [replace(node, style="") if isinstance(node, Text | Print) else node for node in nodes]
        return self.text(nodes)

    def template(self, pieces: tuple[Term, ...]) -> str:
        """The value of a text variable."""
        return "".join(
            escaped(clean(shown(p.value).replace("\n", " "))) if isinstance(p, Const) else self._value(p)
            for p in pieces
        )

    def _value(self, term: Term) -> str:
        return f"{{{self._formulas.write(term, self._formulas.variables.kind_of(term) or 'text')}}}"

    def _paragraphs(self, nodes: list[Node], copies: int) -> list[Item]:
        done: list[Item] = []
        runs: list[_Run] = []
        line: list[Node] = []  # The nodes since the last line break, not yet among the runs.
        index = 0
        while index < len(nodes):
            node = nodes[index]
            index += 1
            if isinstance(node, If | Pick) and _is_blank(node):
                node = _blank_for(node)
            if isinstance(node, Text) and "\n" in node.text:
                head, _, tail = node.text.rpartition("\n")
                runs += self._runs([*line, Text(head + "\n", node.style)])
                line = [Text(tail, node.style)]
            elif isinstance(node, Text | Print):
                line.append(node)
            elif isinstance(node, If | Pick):
                shares_line = queries.has_words(line[-20:]) or queries.line_goes_on(nodes, index) or False
                if shares_line and self._inline(node) is not None:
                    line.append(node)
                    continue
                rest, after = _rest_of_line(nodes, index)
                count = len(bodies(node)) + (not queries.is_total(node))
                inner_copies = copies
                if copies > 1 and len(line) + len(rest) < 50 and _breaks_a_sentence(line, node, rest):
                    node, line, index = _around(node, line, rest), [], after
                    inner_copies = copies // max(count, 2)
                done += _finish(runs + self._runs(line))
                runs, line = [], []
                done += self._conditional(node, inner_copies)
        return done + _finish(runs + self._runs(line))

    def _conditional(self, node: If | Pick, copies: int) -> list[Item]:
        if isinstance(node, Pick):
            texts = [self.text(body, copies) or "" for body in node.bodies]
            return [Map({"one_of": texts})] if any(texts) else []
        paragraph: Item | None = None
        for branch in reversed(node.branches):
            text, condition = self.text(branch.body, copies), branch.condition
            if condition is None:
                paragraph = text
            elif text or paragraph:
                if not text:
                    condition, text, paragraph = negated(condition), paragraph, None
                entries: dict[str, Item] = {"if": Formula(self._formulas.condition(condition)), "text": text or ""}
                otherwise = paragraph[0] if isinstance(paragraph, list) and len(paragraph) == 1 else paragraph
                paragraph = Map(entries | ({"else": otherwise} if otherwise else {}))
        return paragraph if isinstance(paragraph, list) else [paragraph] if paragraph else []

    def _inline(self, node: Node) -> tuple[Term, str] | None:
        """The node as one expression in braces, and its style, if it is short and plain enough."""
        pieces = [inner for inner in walk([node]) if isinstance(inner, Text | Print)]
        styles = {piece.style for piece in pieces if isinstance(piece, Print) or piece.text.strip()}
        if len(styles) > 1 or sum(len(p.text) for p in pieces if isinstance(p, Text)) > _LONGEST_INLINE:
            return None
        try:
            term = self._as_term([node])
        except Untranslatable:
            return None
        return (term, next(iter(styles), "")) if not isinstance(term, Op) or term.name == "if" else None

    def _as_term(self, body: Body) -> Term:
        if all(isinstance(node, Text) for node in body):
            text = _SPACES.sub(" ", clean(raw_text(body)).replace(LIFTED, ""))
            quoted(text)
            return Const(text)
        match [node for node in body if node != Text("")]:
            case [Print(value)] if self._formulas.variables.kind_of(value) == "text":
                return value
            case [If(branches)]:
                term: Term = Const("")
                for branch in reversed(branches):
                    words = self._as_term(branch.body)
                    term = op("if", branch.condition, words, term) if branch.condition else words
                if uses(term, "unknown"):
                    raise Untranslatable
                return term
        raise Untranslatable

    def _runs(self, nodes: list[Node]) -> list[_Run]:
        runs: list[_Run] = []
        nodes = [node for node in nodes if not isinstance(node, Text) or node.text]
        for index, node in enumerate(nodes):
            if isinstance(node, Text):
                runs.append(_Run(clean(node.text), node.style))
            elif isinstance(node, Print):
                runs.append(_Run(self._value(node.value), node.style, True))
            elif inline := self._inline(node):
                term, style = inline
                following = nodes[index + 1] if index + 1 < len(nodes) else None
                space_after = not following or (isinstance(following, Text) and following.text[:1].isspace())
                space_before = bool(runs) and not runs[-1].is_code and runs[-1].text.endswith(" ")
                if space_before and space_after:
                    runs[-1] = runs[-1]._replace(text=runs[-1].text.rstrip(" "))
                term = _respaced(term, space_before, space_after)
                runs.append(_Run(f"{{{self._formulas.write(term, 'text')}}}", style, True))
        return runs


def _respaced(term: Term, space_before: bool, space_after: bool) -> Term:
    """So that there is one space between words, whichever text is chosen."""
    if is_op(term, "if"):
        return op("if", term.args[0], *(_respaced(side, space_before, space_after) for side in term.args[1:]))
    if not isinstance(term, Const):
        return term
    text = shown(term.value).lstrip(" ") if space_before else shown(term.value)
    text = text.rstrip(" ") if space_after else text
    return Const(f" {text}" if text and space_before and space_after else text)


def _is_blank(node: Node) -> bool:
    return not any(
        isinstance(inner, Print) or (isinstance(inner, Text) and not _is_leftover(inner.text)) for inner in walk([node])
    )


def _blank_for(node: Node) -> Text:
    """What stands for a choice between spaces, line breaks and the places where links were."""
    text = raw_text([node])
    return Text((LIFTED if LIFTED in text else "") + ("\n" if "\n" in text else " " if " " in text else ""))


def _is_leftover(text: str) -> bool:
    return not text.replace(LIFTED, "").strip(" \t\n\xa0").removeprefix("-")


def _rest_of_line(nodes: list[Node], start: int) -> tuple[list[Node], int]:
    """The nodes up to the next line break, and the index of the first after them. A text is split to fit."""
    for index in range(start, min(len(nodes), start + 50)):
        node = nodes[index]
        if isinstance(node, Text) and "\n" in node.text:
            head, line_break, tail = node.text.partition("\n")
            if head:
                nodes[index : index + 1] = Text(head, node.style), Text(line_break + tail, node.style)
            return nodes[start : index + bool(head)], index + bool(head)
    return nodes[start : start + 50], min(len(nodes), start + 50)


def _breaks_a_sentence(before: list[Node], node: Node, after: list[Node]) -> bool:
    opened = queries.ends_mid_sentence(before)
    words_before = "".join(n.text for n in before if isinstance(n, Text)).replace(LIFTED, "").strip()
    leads_in = opened or (bool(words_before) and words_before[-1] not in ".!?…")
    punctuation_follows = any(isinstance(n, Text) and n.text.strip(LIFTED + " ") for n in after)
    return leads_in or (queries.ends_mid_sentence([node], opened) and (punctuation_follows or queries.has_words(after)))


def _around(node: If | Pick, before: list[Node], after: list[Node]) -> If | Pick:
    """The choice with the rest of its line copied into each alternative."""
    if isinstance(node, Pick):
        return Pick(tuple([*before, *body, *after] for body in node.bodies))
    return If(tuple(replace(b, body=[*before, *b.body, *after]) for b in with_else(node)))


def _finish(runs: list[_Run]) -> list[Item]:
    lines: list[list[_Run]] = [[]]
    for run in runs:
        first, *others = run.text.split("\n")
        lines[-1].append(run._replace(text=first))
        lines += [[run._replace(text=text)] for text in others]
    written = (_line(line) for line in lines)
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(line for line in written if line is not None)).strip("\n")
    paragraphs = text.split("\n\n")
    if not any(len(paragraph) > 2 * WIDTH and "\n" not in paragraph for paragraph in paragraphs):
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
        text = run.text if run.is_code else _SPACES.sub(" ", run.text.replace(LIFTED, ""))
        if text:
            # A space between two runs of one style belongs to both.
            pieces.append(_Run(text, pieces[-1].style if text == " " and pieces else run.style, run.is_code))
    line = ""
    for style, group in groupby(pieces, key=lambda run: run.style):
        text = "".join(
            "".join(run.text for run in same)
            if is_code
            else escaped(_SPACES.sub(" ", "".join(run.text for run in same)))
            for is_code, same in groupby(group, key=lambda run: run.is_code)
        )
        text = text.lstrip(" ") if not line or line.endswith(" ") else text
        touches = line.endswith("*") and not _BOUNDARY.match(text) and text[0] != ")"
        if style and (words := text.strip(" ")):
            touches = text[0] != " " and (not _BOUNDARY.match(line[-1:]) or line[-1:] == text[0])
            inside = ("" if _WORD.match(words) else '{""}') + re.sub(r"^\*|\*$", '{"*"}', words)
            text = text.replace(words, f"{style}{inside}{style}", 1)
        line += '{""}' * touches + text
    return line.strip(" ")
