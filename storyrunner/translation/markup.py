"""A paragraph as its translator sees it: in the story's own markup."""

from collections.abc import Callable, Iterator
from itertools import count

from storyrunner.core.expression import Expr
from storyrunner.core.printing import spelled
from storyrunner.core.text import Cases, Formatted, Media, Piece, Plural, Prose, Text, Varying, When

Change = Callable[[int, Prose], Text]


def markup(paragraph: Prose) -> str:
    """It parses to the same paragraph."""
    if len(paragraph.runs) == 1 and not paragraph.runs[0][1]:
        return _piece(paragraph.runs[0][0])
    written, styles = list[str](), 0
    for piece, style in (*paragraph.runs, ("", 0)):
        # A style's number is also its number of stars.
        written += "*" * (style ^ styles), _piece(piece)
        styles = style
    return "".join(written)


def _piece(piece: Piece) -> str:
    if isinstance(piece, str):
        return piece.replace("{", "{{").replace("}", "}}")
    if isinstance(piece, Expr):
        return "{(end)}" if piece.op == "name" and piece.value == "end" else f"{{{spelled(piece)}}}"
    if isinstance(piece, Formatted):
        return f"{{{piece.format}({spelled(piece.value)})}}"
    texts = ["\n\n".join(markup(each) for each in text if isinstance(each, Prose)) for text in piece.texts]
    if isinstance(piece, Cases):
        cases = (f"if {spelled(condition)}}}{text}" for condition, text in zip(piece.conditions, texts, strict=False))
        return "{" + "{else ".join(cases) + (texts[-1] and f"{{else}}{texts[-1]}") + "{end}"
    head = f"plural {spelled(piece.number)}" if isinstance(piece, Plural) else piece.order
    return f"{{{head}: {' | '.join(texts)}}}"


def paragraphs(text: Text, when: str = "") -> Iterator[tuple[Prose, str]]:
    """Those that have words, each with a note on when it is shown."""
    for each in text:
        if isinstance(each, Prose):
            yield each, when
        elif isinstance(each, When):
            yield from paragraphs(each.text, f"{when} Shown if {spelled(each.condition)}.")
            yield from paragraphs(each.otherwise, f"{when} Shown unless {spelled(each.condition)}.")
        elif isinstance(each, Varying):
            for number, variation in enumerate(each.texts, 1):
                yield from paragraphs(variation, f"{when} Variation {number} of {len(each.texts)}.")
        elif isinstance(each, Media):
            yield from paragraphs(each.alt, f"{when} It stands for the {each.kind} {each.file}.")


def with_paragraphs(text: Text, change: Change) -> Text:
    """Each of its `paragraphs` is changed, given its number from 1. The conditions and variations around them stay."""
    numbers = count(1)

    def changed(text: Text) -> Text:
        found: list[Prose | When | Varying | Media] = []
        for each in text:
            if isinstance(each, Prose):
                found += (new for new in change(next(numbers), each) if isinstance(new, Prose))
            elif isinstance(each, When):
                found.append(When(each.condition, changed(each.text), changed(each.otherwise)))
            elif isinstance(each, Varying):
                found.append(Varying(tuple(map(changed, each.texts)), each.salt))
            elif isinstance(each, Media):
                found.append(each._replace(alt=changed(each.alt)))
        return tuple(found)

    return changed(text)
