import json
from collections.abc import Iterator

from storyrunner.checks.context import Context
from storyrunner.findings.finding import Finding
from storyrunner.findings.rule import Rule, story_rules
from storyrunner.messages.catalogue import Entry, originals, split_id
from storyrunner.messages.languages import SHIPPED, english_name
from storyrunner.messages.templates import PIECE
from storyrunner.support.words import plural


def check(context: Context) -> Iterator[Finding]:
    model = context.model
    has_errors = any(story_rules()[rule].severity == "error" for rule in context.broken_rules)
    if model.language.partition("-")[0] in SHIPPED or has_errors:
        return
    from storyrunner.compiler.repertoire import sentences_of
    from storyrunner.compiler.story import compile_story

    reworded, entries = {split_id(id)[0] for id in model.messages}, originals()
    left = [id for id in sentences_of(model, compile_story(model)) if id not in reworded and _has_words(entries[id])]
    if left:
        count = plural(len(left), "built-in sentence")
        head = f"storyrunner has no {english_name(model.language)}, and this story can show {count} in English:"
        listing = [line for id in left for line in _as_yaml(id, entries[id])]
        help = "Reword each under `messages`, keeping what is in braces. `words.undo` and the like name the commands."
        yield Finding(RULE.id, model.language_place or model.place, "\n".join((head, *listing)), help)


def _has_words(entry: Entry) -> bool:
    """As against holes and punctuation alone."""
    return any(map(str.isalpha, PIECE.sub("", entry if isinstance(entry, str) else entry["other"])))


def _as_yaml(id: str, entry: Entry) -> list[str]:
    forms = {id: entry} if isinstance(entry, str) else {f"{id}.{form}": entry[form] for form in ("one", "other")}
    return [f"  {id}: {json.dumps(words, ensure_ascii=False)}" for id, words in forms.items()]


RULE = Rule(
    id="still-english",
    severity="warning",
    about="file",
    rank=146,
    summary="The story is in a language that storyrunner does not have, and can show built-in sentences in English.",
    advice="The finding lists those that this story can show. Give each in your own words under `messages`, by its id.",
    example="""
        language: it
        states:
          atrio: {text: Ciao., ending: win}
        """,
    check=check,
)
