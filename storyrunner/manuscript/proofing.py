"""The proofing copy: every sentence of a story on one page, for an editor or a printer."""

import base64
import hashlib
from collections.abc import Iterator
from importlib.resources import files

from storyrunner.core.steps import path_to
from storyrunner.core.text import literal
from storyrunner.manuscript.prose import Line, escape, lines
from storyrunner.messages.languages import is_right_to_left
from storyrunner.model.reading_order import Manuscript, Part, inner_parts, wordings
from storyrunner.model.story import Effect, Event, Option, StateDef, ThingDef
from storyrunner.story import Story, model_of
from storyrunner.support.memory import collector_paused

_MOST_SOURCES = 12
_KINDS = {
    "mends": "mend of an older save",
    "events": "event",
    "pages": "page",
    "vars": "values of a variable",
    "formulas": "values of a formula",
}
_HEADINGS = ("title", "name", "author")
_LABELS = ("label", "exit", "command")
_NOTES = {
    "preview": "in previews of a link",
    "reason": "if locked",
    "dark_text": "in the dark",
    "read": "if read",
    "fixed": "if the player tries to take it",
    "command": "typed",
    "aliases": "also called",
    "health_name": "health is called",
    "status": "status line",
    "article": "article",
    "type": "type",
    "exit": "exit",
}
_LISTS = {"else": "otherwise", "talk": "if talked to", "every_turn": "every turn"}


def proofing_copy(story: Story) -> str:
    """A whole HTML document, which has no script and loads nothing."""
    language = model_of(story).language
    with collector_paused():
        body = "\n".join(_Copy(Manuscript(model_of(story))).body())
    style = files(__package__).joinpath("proofing.css").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    return f"""<!DOCTYPE html>
<html lang="{language}" dir="{"rtl" if is_right_to_left(language) else "ltr"}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-{digest}'">
<title>{escape(f"{story.title}: proofing copy" if story.title else "Proofing copy")}</title>
<style>{style}</style>
</head>
<body>
<main>
{body}
</main>
</body>
</html>
"""


class _Copy:
    def __init__(self, manuscript: Manuscript) -> None:
        self._manuscript = manuscript
        self._sections = [
            (chapter, section)
            for chapter, section in manuscript.chapters()
            if section.key != "opening" and (section.key != "throughout" or wordings(section) or inner_parts(section))
        ]
        self._numbered = {section.path: (number, section) for number, (_, section) in enumerate(self._sections, 1)}
        self._has_chapters = any(chapter for chapter, _ in self._sections)
        self._arrow = "←" if is_right_to_left(manuscript.model.language) else "→"

    def body(self) -> Iterator[str]:
        model = self._manuscript.model
        yield f"<header><h1>{escape(model.title or 'Untitled')}</h1>"
        if model.author:
            yield f'<p class="author">{escape(model.author)}</p>'
        if model.description:
            yield f"<p>{escape(model.description)}</p>"
        yield '<p class="about">Proofing copy</p></header>'
        firsts = {chapter: section for chapter, section in reversed(self._sections) if chapter}
        if firsts:
            in_order = sorted(firsts, key=lambda chapter: self._numbered[firsts[chapter].path][0])
            entries = (f"<li>{self._link(firsts[chapter].path, chapter, 'chapter-')}</li>" for chapter in in_order)
            yield f'<nav aria-label="Chapters"><ul>{"".join(entries)}</ul></nav>'
        yield from (_row((notes, words), kind) for notes, words, kind in _rows(self._manuscript.sections[0]))
        level = 3 if firsts else 2
        for chapter, section in self._sections:
            if chapter and firsts[chapter] is section:
                yield f'<h2 class="chapter" id="chapter-{self._numbered[section.path][0]}">{escape(chapter)}</h2>'
            yield from self._section(section, level)
        if model.messages:
            yield "<section><h2>Reworded sentences</h2>"
            yield from (_row(([id], escape(words))) for id, words in model.messages.items())
            yield "</section>"

    def _section(self, section: Part, level: int) -> Iterator[str]:
        number = self._numbered[section.path][0]
        sources = dict.fromkeys(part.section.path for part in self._manuscript.sources.get(section.path, ()))
        links = [self._link(path, "") for path in sources if path in self._numbered and path != section.path]
        origin = ", ".join(links[:_MOST_SOURCES]) + " …" * (len(links) > _MOST_SOURCES)
        notes = [*map(escape, _about_section(section)), *([f"from {origin}"] if origin else [])]
        if self._has_chapters and isinstance(section.subject, StateDef) and not section.subject.chapter:
            notes.append("in no chapter")
        yield f'<section id="s{number}"><div class="row head">{_margin(notes)}'
        yield f'<h{level}><span class="number">{number}</span> {escape(_name(section))}</h{level}></div>'
        if section.key in ("vars", "formulas"):
            yield from (_row(([], escape(value))) for value in self._manuscript.values[section.id])
        yield from self._contents(section, _guards(section))
        yield "</section>"

    def _contents(self, part: Part, notes: list[str]) -> Iterator[str]:
        """The notes go beside its first line."""
        subject, inner = part.subject, inner_parts(part)
        rows = list(_rows(part))
        if part.is_mention:
            rows = [([], f"{self._arrow} {self._link(path_to('events', part.id))}", "link")]
        named = subject.room if isinstance(subject, StateDef) else subject if isinstance(subject, ThingDef) else None
        if named and named.forms:
            rows.insert(0, (["forms of its name"], escape(" · ".join(named.forms.values())), "forms"))
        held = subject.holds if isinstance(subject, ThingDef) else None
        if things := (subject.room and subject.room.things) if isinstance(subject, StateDef) else held:
            links = ", ".join(self._link(path_to("things", id)) for id in things)
            rows.append((["holds" if held else "here"], links, "link"))
        way_on, misses = self._way_on(part), [each for each in inner if each.key == "else"]
        if way_on and len(misses) == len(inner) and rows and all(kind in _LABELS for _, _, kind in rows):
            rows[0], way_on = (rows[0][0], f'{rows[0][1]} <span class="link">{way_on}</span>', rows[0][2]), ""
        elif way_on and not inner and not rows:
            rows, way_on = [([], way_on, "link")], ""
        for at, (own, words, kind) in enumerate(rows or [([], "", "link")] * bool(notes)):
            yield _row((own if at else notes + own, words), kind)
        yield from self._nested(inner[: len(inner) - len(misses)])
        if way_on:
            has_menu = any(isinstance(each.subject, Option) for each in inner)
            yield _row((["unless an option leads elsewhere"] * has_menu, way_on), "link")
        yield from self._nested(misses)

    def _nested(self, parts: list[Part]) -> Iterator[str]:
        for part in parts:
            yield f'<div class="{"option" if isinstance(part.subject, Option) else "event"}">'
            yield from self._contents(part, _guards(part))
            yield "</div>"

    def _way_on(self, part: Part) -> str:
        subject = part.subject
        if part.is_mention or not isinstance(subject, StateDef | Event):
            return ""
        steps = []
        if isinstance(subject, Event):
            steps += [] if subject.call is None else [f"visit {self._link(path_to('states', subject.call))}"]
            steps += ["return"] * (subject.returns and subject.to is None)
        steps += [] if subject.to is None else [self._link(path_to("states", subject.to))]
        return f"{self._arrow} {', then '.join(steps)}" if steps else ""

    def _link(self, path: str, name: str | None = None, prefix: str = "s") -> str:
        """On paper, the number is the link."""
        number, section = self._numbered[path]
        words = escape(_name(section) if name is None else name)
        return f'<a href="#{prefix}{number}">{words and f"<bdi>{words}</bdi>&nbsp;"}§{number}</a>'


def _rows(part: Part) -> Iterator[tuple[list[str], str, str]]:
    for key, words in wordings(part):
        if key in _HEADINGS:
            continue
        key = "preview" if key == "description" and part.key == "opening" else key
        note = [f"{key.removeprefix('set/')} becomes"] if "/" in key else [_NOTES[key]] if key in _NOTES else []
        if isinstance(words, tuple):
            yield from ((note + notes, paragraph, key.partition("/")[0]) for notes, paragraph in lines(words))
        elif isinstance(words, list):
            yield note, " · ".join(f"<kbd>{escape(each)}</kbd>" for each in words), key
        else:
            yield note, escape(words), key


def _row(line: Line, kind: str = "text") -> str:
    notes, words = line
    return f'<div class="row">{_margin([*map(escape, notes)])}<p class="{kind}">{words}</p></div>'


def _margin(notes: list[str]) -> str:
    return f'<div class="notes">{"; ".join(notes)}</div>' if notes else ""


def _name(section: Part) -> str:
    if section.key == "throughout":
        return "Throughout the story"
    names = (words for key, words in wordings(section) if key in _HEADINGS)
    return str(next(names, section.id))


def _about_section(section: Part) -> list[str]:
    subject = section.subject
    notes = [_KINDS[section.key]] if section.key in _KINDS else []
    if isinstance(subject, ThingDef):
        notes.append("character" if subject.is_character else "item")
    if section.id and section.id != _name(section):
        notes.append(section.id)
    if isinstance(subject, StateDef):
        notes += [f"ending: {subject.ending}"] if subject.ending else []
        notes += [f"dark if {subject.room.dark.written}"] if subject.room and subject.room.dark else []
    return notes


def _guards(part: Part) -> list[str]:
    """When it happens, and what it changes."""
    event, notes = part.subject, [_LISTS[part.key]] if part.key in _LISTS else []
    if part.is_mention or not isinstance(event, StateDef | Event):
        return notes
    if isinstance(event, Event):
        notes += ["one of these" + f", weight {event.weight}" * (event.weight > 1)] * (part.key == "one_of")
        notes += [f"visible if {event.visible.written}"] if isinstance(event, Option) and event.visible else []
        notes += [f"if {event.condition.written}"] if event.condition else []
        if event.chance is not None:
            percent = event.chance * 100
            notes.append(f"chance {percent}%" if percent.denominator == 1 else f"chance {event.chance}")
        notes += ["once"] * event.once
        notes += [f"asks for {event.ask}"] if isinstance(event, Option) and event.ask else []
    return notes + [note for effect in event.effects if (note := _effect(effect))]


def _effect(effect: Effect) -> str:
    if effect.kind == "move":
        return f"move {effect.name} to {effect.destination}" if effect.destination else f"remove {effect.name}"
    if not effect.formula:
        return "" if (words := literal(effect.text)) is None else f"set {effect.name}: “{words}”"
    if effect.formula.written in ("true", "false"):
        return f"{'set' if effect.formula.written == 'true' else 'clear'} {effect.name}"
    return f"{effect.kind} {effect.name}: {effect.formula.written}"
