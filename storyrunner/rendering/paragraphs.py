"""Story text, worked out for one moment of one game."""

from typing import NamedTuple

from storyrunner.core.situation import Situation
from storyrunner.core.text import Media, Message, Prose, Text, When
from storyrunner.rendering.inserts import filled
from storyrunner.support.mixing import mix


class Paragraph(NamedTuple):
    """A paragraph to show.

    The kinds are `title`, `byline`, `chapter`, `heading`, `prose`, `event`, `notice` (the game speaking,
    not the story) and `refusal`.
    """

    kind: str
    runs: tuple[tuple[str, int], ...]
    """Pieces of text, each with its sum of EMPHASIS and STRONG. They may hold control characters."""
    verbatim: bool = False
    label: str | None = None
    """An event's `type`."""
    health: int = 0
    """The change in health that came with an event."""
    media: tuple[str, str] | None = None
    """`image` or `sound`, and the file for which the runs stand."""

    @property
    def text(self) -> str:
        return self.runs[0][0] if len(self.runs) == 1 else "".join(run for run, _ in self.runs)


def say(text: str, kind: str = "prose", verbatim: bool = False) -> Paragraph:
    return Paragraph(kind, ((text, 0),), verbatim)


def render(text: Text, situation: Situation, kind: str = "prose") -> list[Paragraph]:
    """The kind `value` is for a text that is to be stored in a variable."""
    paragraphs = []
    for paragraph in text:
        if isinstance(paragraph, Prose):
            # Most paragraphs are one run of plain words.
            if len(paragraph.runs) == 1 and type(words := paragraph.runs[0][0]) is str and words:
                paragraphs.append(Paragraph(kind, ((words, paragraph.runs[0][1]),), paragraph.verbatim))
                continue
            for runs in filled(paragraph, situation, is_shown=kind != "value"):
                paragraphs.append(Paragraph(kind, runs, paragraph.verbatim))
        elif isinstance(paragraph, When):
            paragraphs += render(
                paragraph.text if situation.holds(paragraph.condition) else paragraph.otherwise,
                situation,
                kind,
            )
        elif isinstance(paragraph, Media):
            if (alt := render_line(paragraph.alt, situation, kind)).runs:
                paragraphs.append(alt._replace(media=(paragraph.kind, paragraph.file)))
        elif isinstance(paragraph, Message):
            paragraphs.append(say(paragraph.words(situation.catalogue), kind))
        else:
            which = mix(situation.variation ^ paragraph.salt << 32) % len(paragraph.texts)
            paragraphs += render(paragraph.texts[which], situation, kind)
    return paragraphs


def render_line(text: Text, situation: Situation, kind: str = "prose") -> Paragraph:
    """A text as one paragraph, for a label, a reason or the status."""
    paragraphs = render(text, situation, kind)
    if len(paragraphs) == 1:
        return paragraphs[0]
    return Paragraph(kind, tuple(run for paragraph in paragraphs for run in ((" ", 0), *paragraph.runs))[1:])
