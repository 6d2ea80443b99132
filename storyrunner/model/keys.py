"""Every key of the format. The loader and the JSON Schema are both made from this table."""

from typing import NamedTuple

from storyrunner.syntax.yaml.nodes import Vocabulary


class Key(NamedTuple):
    shape: str
    """What the value is. A plural such as `events` is a list, or one element alone."""
    description: str
    field: str = ""
    """The attribute of the model that takes the value. With none, a reader has its own code for the key."""
    context: str = ""
    """For an expression, what the type checker allows there."""


class Section(NamedTuple):
    noun: str
    keys: dict[str, Key]


def _without(keys: dict[str, Key], *names: str) -> dict[str, Key]:
    return {name: key for name, key in keys.items() if name not in names}


_WAS = Key("ids", "Former ids, so that older saves still load.", "was")
_ROLLS_AS = Key("id", "Effects side by side roll their dice in the order of their names. This stands for its name.")
_IGNORE = Key("rules", "Rules that the checker keeps quiet about here.")
_UNCONVERTED = Key("lines", "Logic that an import left out. The proof is incomplete until this is removed.")

_DEFINITIONS = {
    "states": Key("states by id", "The scenes and rooms of the story, each under its id."),
    "events": Key("events by id", "Events that can be used by name."),
    "flags": Key("flags", "Names that start false, or names with true or false."),
    "vars": Key("variables by name", "Numbers, flags and texts, with their start values."),
    "items": Key("items by id", "Things that can be seen, carried and used."),
    "characters": Key("characters by id", "People and creatures."),
    "formulas": Key("amounts", "Expressions, each under a name that any other can use."),
    "pages": Key("pages by id", "Texts that the reader can open at any time, such as a journal."),
}

EFFECTS = {
    "set": Key("assignments", "Flags to make true, or names with their new values."),
    "clear": Key("ids", "Flags to make false."),
    "add": Key("amounts", "Numbers, with the amount to add to each."),
    "fair": Key("amounts", "Numbers, each with a percent of the way to go to its max, or if negative to its min."),
    "health": Key("expression", "An amount to add to health. A negative one does harm."),
    "give": Key("ids", "Items to put in the inventory."),
    "remove": Key("ids", "Things to take out of the world."),
    "move": Key("places", "Things, each with a room, a container, a character, `player` or `here`."),
}

_LEAVING = {
    "to": Key("id", "The state to go to."),
    "call": Key("id", "A state to visit until its `return`."),
    "return": Key("truth", "Go back to the place that the last `call` remembered."),
}

_EVENT = {
    "if": Key("expression", "A condition that must hold.", "condition", "rolled"),
    "chance": Key("chance", "Percent from 0 to 100, or a fraction such as 1/6.", "chance"),
    "once": Key("truth", "It can happen only once.", "once"),
    "text": Key("text", "What is shown when it fires."),
    **EFFECTS,
    "one_of": Key("draws", "Events of which one is drawn, by weight."),
    "then": Key("events", "Events to try after it fires."),
    "else": Key("events", "Events to try when it does not fire."),
    **_LEAVING,
    "type": Key("line", "A label such as combat, shown beside the text and on maps."),
    "id": Key("id", "Keeps its `once` mark in saves, whatever else is edited.", "id"),
    "ignore": _IGNORE,
}

_FORMS = Key("names by form", "Its name as the built-in sentences need it, such as `the: la lampe`.")

_THING = {
    "name": Key("line", "What it is called. The default is its id."),
    "article": Key("line", "The word before its name, such as the or some. For a proper name, none."),
    "forms": _FORMS,
    "plural": Key("truth", "Its name is a plural, for the sentences that agree with it.", "plural"),
    "aliases": Key("lines", "Other names that the player may type.", "aliases"),
    "description": Key("text", "Shown by examine.", "description"),
    "options": Key("options", "Offered while it is in sight.", "options"),
    "holds": Key("ids", "The items that it holds. On an item, even [] makes a container."),
    "was": _WAS,
}

ROOM = {
    "exits": Key("exits", "Words such as north or swim, each with a state or an option."),
    "items": Key("ids", "The items that start in this room."),
    "characters": Key("ids", "The characters who start in this room."),
    "article": Key("line", "The word before the room's title. For a proper name, none."),
    "forms": _FORMS._replace(description="Its title as an exit names it, such as `to: à la cuisine`."),
    "dark": Key("expression", "A condition under which the room is dark.", "dark", "light"),
    "dark_text": Key("text", "Shown in place of the text in the dark.", "dark_text"),
}

STORY = Section(
    "the top level",
    {
        "states": _DEFINITIONS["states"],
        "id": Key("id", "The name by which saves know the story.", "id"),
        "title": Key("line", "Shown before the first state.", "title"),
        "author": Key("line", "Shown under the title.", "author"),
        "description": Key("line", "Shown in a preview of a link to the published page.", "description"),
        "intro": Key("text", "Shown once, before the first state.", "intro"),
        "start": Key("id", "The first state. The default is the first one in this file."),
        "language": Key(
            "language", "The language of all that the reader sees and types, such as fr. The default is en."
        ),
        "messages": Key("messages by id", "Built-in sentences in other words, each under its id."),
        "format": Key("whole", "The version of the story format: 1."),
        "health": Key("health", "Health at the start, which is also the most, or `start`, `max` and `name`."),
        "status": Key("text", "Shown before each prompt. The default is the health.", "status"),
        **_DEFINITIONS,
        "every_turn": Key("events", "Events tried once after each move.", "every_turn"),
        "mends": Key("events by id", "Events tried once when a save from before them is loaded."),
        "options": Key("options", "Options offered in every state that waits for a move.", "options"),
        "allow": Key("allow", "Whether the reader may use `undo` and `hint`."),
        "promises": Key("promises", "What the checker must prove."),
        "include": Key("lines", "Files or globs, inside the story's folder, that add to it."),
        "ignore": _IGNORE,
        "unconverted": _UNCONVERTED,
        "style": Key("style", "`choices` lists every move; `adventure` expects typed commands."),
        "inventory": Key("ids", "The items that the player starts with."),
        "carry": Key("whole", "How many items the player can hold."),
        "verbs": Key("synonyms", "Verbs, each with more words that mean the same."),
    },
)
INCLUDED = Section("an included file", {**_DEFINITIONS, "chapter": Key("line", "The chapter of its states.")})
STATE_ALONE = {
    "text": Key("text", "What is shown on entering.", "text"),
    "options": Key("options", "What the player can do here."),
    "events": Key("events", "Events tried on entering, in order."),
    **EFFECTS,
    **_LEAVING,
    "to": Key("id", "Where the story goes when none of the state's own options is open."),
    "ending": Key("ending", "The story ends here: win, lose or neutral."),
    "rank": Key("whole", "How good the ending is. Higher is better."),
    "title": Key("line", "For headings and maps. The default is the id."),
    "chapter": Key("line", "The chapter, for headings and maps.", "chapter"),
    "was": _WAS,
    "ignore": _IGNORE,
    "unconverted": _UNCONVERTED,
}
STATE = Section("a state", STATE_ALONE | ROOM)
EVENT = Section("an event", _EVENT)
NAMED_EVENT = Section("an event", {**_EVENT, "was": _WAS})
DRAW = Section(
    "an event in a `one_of`",
    {
        **_without(_EVENT, "chance", "else"),
        "if": _EVENT["if"]._replace(context=""),
        "weight": Key("whole", "How many shares of the draw it has."),
    },
)
OPTION = Section(
    "an option",
    {
        **_EVENT,
        "text": Key("text", "The label in the menu."),
        "if": Key("expression", "The option is open only while this holds.", "condition"),
        "else": Key("events", "Events to try when its chance fails."),
        "result": Key("text", "What is shown when it fires."),
        "locked": Key("text", "Show the option with this reason while its `if` is false."),
        "command": Key("lines", "What the player can type for it."),
        "ask": Key("id", "A text variable, or a number with a min and a max, that the player fills in."),
        "visible": Key("expression", "Without this, the option is not listed and cannot be picked.", "visible"),
        "options": Key("options", "What the player can do once it has fired.", "options"),
    },
)
NOT_LABELS = _without(OPTION.keys, "fair", "visible", "options")
"""Where options are written as `label: state`, these are taken for a missing dash. Format 1 allows any other label."""
PARAGRAPH = Section(
    "a paragraph",
    {
        "if": Key("expression", "A condition for showing the text."),
        "text": Key("text", "Shown when the condition holds."),
        "else": Key("text", "Shown when it does not."),
        "one_of": Key("texts", "Texts of which one is shown."),
        "image": Key("line", "A picture's file, inside the story's folder."),
        "sound": Key("line", "A sound's file, inside the story's folder."),
        "alt": Key("text", "Words that stand in for the picture or the sound."),
    },
)
VARIABLE = Section(
    "a variable",
    {
        "start": Key("value", "Its value at the start."),
        "min": Key("whole", "The least that the number can be."),
        "max": Key("whole", "The most that the number can be."),
        "type": Key("type", "number, flag or text."),
        "was": _WAS,
        "rolls_as": _ROLLS_AS,
    },
)
FLAG = Section(
    "a flag",
    {"start": Key("truth", "Its value at the start. The default is false."), "was": _WAS, "rolls_as": _ROLLS_AS},
)
HEALTH = Section(
    "`health`",
    {
        "start": Key("whole", "Health at the start."),
        "max": Key("whole", "The most that health can be."),
        "name": Key("line", "What the reader sees it called, such as Stamina."),
    },
)
ALLOW = Section(
    "`allow`",
    {
        "undo": Key("truth", "Whether the reader may take a move back.", "allows_undo"),
        "hint": Key("truth", "Whether the reader may ask for a hint.", "allows_hint"),
    },
)
PAGE = Section(
    "a page",
    {
        "title": Key("line", "Its heading, which also opens it. The default is its id.", "title"),
        "text": Key("text", "What it shows.", "text"),
    },
)
PROMISE = Section(
    "a promise",
    {
        "never": Key("expression", "No moves and no luck can make this true."),
        "possible": Key("expression", "Some moves and some luck can make this true."),
        "always_possible": Key("expression", "Whatever has happened, this can still become true."),
    },
)
ITEM = Section(
    "an item",
    {
        **_THING,
        "fixed": Key("text", "It cannot be taken: true, or the refusal to show."),
        "keep": Key("truth", "Once carried, it cannot be dropped or put away.", "keep"),
        "read": Key("text", "Shown by read.", "read"),
        "light": Key("expression", "A condition under which it gives light.", "light", "light"),
        "closed": Key("truth", "The container starts closed.", "closed"),
        "key": Key("id", "The item that the player needs to open the container."),
    },
)
CHARACTER = Section(
    "a character",
    {
        **_THING,
        "talk": Key("talk", "Text, or an event, for when the player talks to them."),
        "wanders": Key("wanders", "How they move between rooms."),
    },
)
WANDERS = Section(
    "`wanders`",
    {
        "chance": Key("chance", "The chance of moving on each turn."),
        "among": Key("ids", "The rooms that they move between."),
    },
)

SECTIONS = {
    "story": STORY,
    "included": INCLUDED,
    "state": STATE,
    "option": OPTION,
    "event": EVENT,
    "named_event": NAMED_EVENT,
    "draw": DRAW,
    "paragraph": PARAGRAPH,
    "variable": VARIABLE,
    "flag": FLAG,
    "health": HEALTH,
    "allow": ALLOW,
    "page": PAGE,
    "promise": PROMISE,
    "item": ITEM,
    "character": CHARACTER,
    "wanders": WANDERS,
}


def _shaped(*shapes: str) -> frozenset[str]:
    return frozenset(name for each in SECTIONS.values() for name, key in each.keys.items() if key.shape in shapes)


VOCABULARY = Vocabulary(
    keys=frozenset(name for section in SECTIONS.values() for name in section.keys),
    prose=_shaped("text", "line", "texts", "talk"),
    conditions=_shaped("expression"),
    free=_shaped("options", "exits", "assignments", "amounts", "places", "flags", "synonyms")
    | _shaped("names by form", "messages by id", "events by id")
    | frozenset(_DEFINITIONS),
    sums=_shaped("amounts"),
)
