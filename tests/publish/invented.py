"""Seeded stories for comparing the two runtimes. Each comes with a later edition, for its saves to be loaded in."""

import json
import random

from tests.oracle import generate as oracle
from tests.parser.awkward_worlds import awkward_world
from tools import generate, generate_world, shapes

# What Python and JavaScript are apt to treat differently.
ODD_WORDS = [
    *("Zoë", "Zoe\u0308", "straße", "STRASSE", "ǆungla", "ﬁne", "ıslak", "İz", "ΟΔΟΣ", "οδος", "ᾳδω", "ქართული", "Ꭰꭰ"),
    *("𐐨𐐩", "🔑", "👩‍👩‍👧", "灯台", "a\xa0b", "a\x85b", "a\ufeffb", "a\x1cb", "a\u202eb", "½ moon", "_x", "'tis", "«"),
    *("constructor", "__proto__", "$&", "</script>", "٣", "\u0958"),
]
PUNCTUATION = [*" " * 8, *".,;:!?…()[]\"'“”‘’«»—¿。「」\n\xa0", " ?", " !", ". ", "...", " (", ") ", ".x", "  "]
EDGES = [0, 1, -1, 2, -2, 3, 7, -7, 11, 21, 101, 1000, 10**6, 10**15, 2**31, 2**53 - 1, 2**53, -(2**53) - 1, 94906267]


# With how many texts a `plural` has.
LANGUAGES = {"en": 2, "fr": 2, "es": 2, "de": 2, "ja": 1, "ru": 3, "ar": 6}
REWORDED = {"done.take": "{{{thing:a capital}}}!", "list.and": "{last} & {first}", "details.read": "{text} ({thing})"}


def markup_text(luck, forms, depth=0):
    def inner():
        return markup_text(luck, forms, depth + 1)

    def several():
        return " | ".join(inner() for _ in range(luck.randint(2, 4)))

    def quoted():
        return '"' + luck.choice(["", "", " ", "so ", " so", "late"]) + '"'

    plain = [
        lambda: luck.choice(["rain", "the gate", *ODD_WORDS]).replace("\x1c", ""),
        *[lambda: luck.choice(PUNCTUATION)] * 3,
        lambda: luck.choice(["{name}", "{blank}", "{blank}", "{n}", "{odd}", "{capital(name)}", "{kept}"]),
        lambda: luck.choice(["{meter(n)}", "{meter(health)}", "*so*", "**very *much* so**", "*{blank}*", "\n\n"]),
        lambda: f"{{{quoted()} if odd else {quoted()}}}",
    ]
    forks = [
        lambda: f"{{if odd}}{inner()}{{end}}",
        lambda: f"{{if n > 2}}{inner()}{{else if odd}}{inner()}{{else}}{inner()}{{end}}",
        lambda: f"{{{luck.choice(['sequence', 'cycle', 'shuffle', 'random'])}: {several()}}}",
        lambda: f"{{plural n * n * n: {' | '.join(f'{at}{inner()}' for at in range(forms))}}}",
    ]
    return "".join(luck.choice(plain + forks * (depth < 2))() for _ in range(luck.randint(0, 3 if depth else 9)))


def markup(luck):
    language = luck.choice(["en", "en", *LANGUAGES])

    def text():
        return markup_text(luck, LANGUAGES[language])

    def paragraph():
        return luck.choice(
            [
                f"x{text()}",
                f"{text()}x",
                {"if": "odd", "text": f"{text()}x", "else": f"x{text()}"},
                {"one_of": [f"{text()}.", "No.", "Yes."]},
                {"image": "map.png", "alt": f"x{text()}"},
            ]
        )

    step = {"set": {"odd": "not odd"}, "add": {"n": "d5 - 3"}}
    options = [
        {"text": f"x{text()}", "result": [paragraph()], **step},
        {"text": "Name", "ask": "name", "result": "{capital(name)}"},
        {"text": "Say", "ask": "word", "then": {"if": f'word == "{luck.choice(ODD_WORDS[2:13])}"', "text": "Just so."}},
        {"text": "Bet", "ask": "n"},
        {
            "text": "Keep",
            "set": {"kept": luck.choice([f"x{text()}", "{kept}{kept}{name} ", f" {text()}{{n}}"])},
        },
        {"text": "Fall", "then": [{"type": "fall", "health": "1 - d3", "text": f"x{text()}"}, {"text": "Ouch."}]},
        {"text": "Far", "if": "odd", "locked": f"x{text()}", "to": "far"},
        {"text": "Chat", "result": f"{{cycle: a | b | c}}{text()}", "options": [{"text": "Bye", **step}]},
    ]
    return {
        "title": luck.choice(ODD_WORDS[:17]),
        "author": "Anon",
        "language": language,
        "health": {"start": 20, "max": 23},
        "status": f"{text()}{{blank}}",
        "flags": ["odd"],
        "vars": {
            "n": {"start": 1, "min": -12, "max": 25},
            "name": luck.choice(["", *ODD_WORDS[2:13]]),
            "word": "",
            "blank": "",
            "kept": "",
        },
        "pages": {"notes": {"title": "Notes", "text": [paragraph()]}},
        "states": {
            "near": {"chapter": "One", "text": [paragraph(), paragraph()], "options": options},
            "far": {"chapter": "Two", "title": "Far", "text": f"VERBATIM{text()}", "options": ["near"]},
        },
    }


def as_yaml(data):
    """Only YAML can say that a text keeps its line breaks."""
    state = data["states"].pop("far")
    lines = state.pop("text").removeprefix("VERBATIM").replace("\x85", "").replace("\ufeff", "").split("\n")
    block = "".join(f"      {line}\n" for line in ("x", *lines))
    far = "".join(f"    {key}: {json.dumps(value)}\n" for key, value in state.items())
    near = json.dumps(data.pop("states")["near"], ensure_ascii=True)
    head = "".join(f"{key}: {json.dumps(value)}\n" for key, value in data.items())
    return f"{head}states:\n  near: {near}\n  far:\n{far}    text: |\n{block}"


def arithmetic(luck):
    """No value may be able to pass 2⁶², so `a` is large and `b` is small."""

    def small():
        return luck.choice(["b", "b", "d6", "2d500", f"({luck.choice(EDGES[:12])})"])

    def wide():
        return luck.choice([f"(a * {small()})", f"(-a * {small()})", "c", f"({luck.choice(EDGES)})"])

    def term():
        first, second = wide(), luck.choice([wide(), wide(), small()])
        return luck.choice(
            [
                *(f"({first} {sign} {second})" for sign in "+-/%/%"),
                f"({first} + {second} - {first})",
                f"{luck.choice(['min', 'max'])}({first}, {second})",
                f"({first} if {first} {luck.choice(['<', '<=', '==', '!=', '>', '>='])} {second} else -{second})",
            ]
        )

    options = [
        {"text": "Work", "set": {luck.choice("aac"): f"{term()}{luck.choice(['', ' % 999999999999989'])}"}}
        for _ in range(5)
    ]
    options += [{"text": "Put", "set": {"a": luck.choice(EDGES[:15]), "b": "2d1000 - 1001"}} for _ in range(2)]
    options += [{"text": "Ask", "ask": "a"}]
    draws = [{"weight": luck.choice([1, 3, 10**6]), "text": word} for word in "xyz"]
    return {
        "vars": {
            "a": {"start": 10**15 - 7, "min": -(10**15), "max": 10**15},
            "b": {"start": -997, "min": -1000, "max": 1000},
            "c": 3,
        },
        "every_turn": [{"chance": luck.choice(["33.3333%", "0.001%", "50%"]), "text": "Hit."}, {"one_of": draws}],
        "status": "{a * b} {a * b + 1} {a * b / -7} {a * b % 1000003} {plural a * b: one | many} {meter(a)}",
        "states": {"desk": {"options": options}},
    }


def conversation(luck):
    """Options that are alike enough to be mistaken for each other after an edit."""

    def label():
        words = luck.sample("Ask about the letter letters knife knives Tom Ann again quietly *now*".split(), 3)
        return " ".join(luck.choice([words, words[:2], ["Ask", "about", *words[:1]], words * 14]))

    def options(depth):
        return [
            {"text": label(), "once": luck.random() < 0.8}
            | ({"id": f"o{ids.pop()}"} if ids and luck.random() < 0.2 else {})
            | luck.choice([{}, {}, {"result": luck.choice(["Yes.", "No."])}, {"add": {"n": luck.randint(1, 2)}}])
            | ({"options": options(depth - 1)} if depth and luck.random() < 0.3 else {})
            | ({"call": "aside"} if not depth and luck.random() < 0.2 else {})
            for _ in range(luck.randint(1, 5))
        ] + [{"text": "Wait"}]

    ids = luck.sample(range(6), 6)
    events = [{"once": True, "chance": 40, "text": label()} for _ in range(luck.randint(0, 3))]
    return {
        "vars": {"n": {"start": 0, "max": luck.randint(1, 9)}},
        "states": {
            "hub": {"events": events, "options": [*options(2), "hub"]},
            "aside": {"options": [{"text": "Back", "return": True}]},
        },
    }


def shape(luck):
    make, least, _ = luck.choice(list(shapes.KINDS.values()))
    return "\n".join(shapes.to_yaml(make(least + luck.randrange(4), luck, luck.random() < 0.3)[0]))


KINDS = {
    "plot": lambda luck: oracle.generate(luck.randrange(10**5)),
    "plot with extras": lambda luck: oracle.generate(oracle.EXTRAS_FROM + luck.randrange(10**5)),
    "markup": lambda luck: as_yaml(markup(luck)),
    "arithmetic": arithmetic,
    "conversation": conversation,
    "shape": shape,
    "benchmark": lambda luck: generate.generate(luck.choice(["book", "saga", "dungeon"]), 30, luck.randrange(10**5)),
    "world": lambda luck: generate_world.world(9, 14, luck.randrange(10**5)),
    "translated": lambda luck: oracle.generate(luck.randrange(2 * oracle.EXTRAS_FROM)),
    "awkward world": lambda luck: awkward_world(luck.randrange(10**5)),
}
_ROTA = [*KINDS, "plot", "plot with extras", "plot with extras", "markup"]


def kind_of(seed):
    return _ROTA[seed % len(_ROTA)]


def drafts(seed):
    """Endless stories of the seed's kind, as data or as YAML. Some do not load."""
    luck = random.Random(seed)
    while True:
        draft = KINDS[kind_of(seed)](luck)
        if isinstance(draft, dict) and luck.random() < 0.3:
            draft["language"] = luck.choice(list(LANGUAGES))
            draft |= {"messages": REWORDED} if luck.random() < 0.3 else {}
        yield draft
