"""The English that every story understands."""

from storyrunner.core.moves import DIRECTIONS


def _list(words: str) -> tuple[str, ...]:
    return tuple(word.strip() for word in words.split(","))


ARTICLES = frozenset(("a", "an", "the", "some", "my"))
EVERYTHING = ("all", "everything", "both")
PRONOUNS = ("it", "them", "him", "her")
SELF = ("me", "myself", "self")
GROUND = ("floor", "ground", "here")
ORDINALS = _list("first, second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth")
PLURAL_ENDINGS = (
    *(("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("men", "man"), ("children", "child")),
    *(("teeth", "tooth"), ("feet", "foot"), ("geese", "goose"), ("mice", "mouse"), ("dice", "die")),
)
"""Each with the ending of its singular."""

WAYS = {
    **dict(zip(_list("n, s, e, w, ne, nw, se, sw, u, d, in, out"), DIRECTIONS, strict=True)),
    **{way: way for way in DIRECTIONS},
    **{f"{way[:5]} {way[5:]}": way for way in DIRECTIONS if len(way) > 5},
}
"""Every spelling of each direction."""
NEAR_WAYS = {"upstairs": "up", "downstairs": "down", "inside": "in", "indoors": "in", "outside": "out", "off": "out"}
WAYS_OF_VERBS = {
    **dict.fromkeys(_list("enter, get in, go in"), "in"),
    **dict.fromkeys(_list("leave, exit, get out, go out"), "out"),
    **dict.fromkeys(_list("climb, climb up, go up"), "up"),
    **dict.fromkeys(_list("climb down, go down"), "down"),
    **dict.fromkeys(_list("back, return"), "back"),
}
"""Where each of these verbs goes when it has no noun."""

PREPOSITIONS = {
    **{word: word for word in _list("with, to, from, at, about, for, under, behind, over, through, across, around")},
    **{word: word for word in _list("up, down, off, out, away, against")},
    **dict.fromkeys(_list("in, into, inside, on, onto, upon"), "in"),
    "using": "with",
    "beneath": "under",
    "underneath": "under",
    "round": "around",
}
"""Each with the one that stands for it. Straight after a verb, or last in a command, one is part of the verb."""

SYNONYMS = {
    "go": _list("walk"),
    "take": _list("get, grab, pick, pick up"),
    "drop": _list("put down, discard"),
    "put": _list("place, insert"),
    "open": (),
    "close": _list("shut"),
    "talk": _list("talk to, talk with, speak, speak to, speak with"),
    "examine": _list("x, look at, l at, inspect"),
    "read": (),
    "look": _list("l, look around"),
    "inventory": _list("i, inv"),
    "score": (),
    "again": _list("g"),
}
"""Words that are one verb. Two options that differ only in these have one command, so the list is short."""

_ALIKE = (
    "attack, hit, fight, kill, strike, stab, punch, slay",
    "break, smash, shatter",
    "give, offer, hand, feed",
    "light, ignite, kindle, turn on, switch on, burn",
    "extinguish, douse, snuff, put out, blow out, turn off, switch off",
    "push, press, shove",
    "pull, tug, yank",
    "turn, twist, rotate, wind, crank",
    "rub, polish, wipe, clean",
    "pet, stroke, pat",
    "tie, attach, fasten",
    "fix, mend, repair",
    "fill, refill",
    "cut, slice",
    "throw, toss, hurl",
    "wear, put on, don",
    "climb, scale",
    "jump, leap",
    "smell, sniff",
    "shout, yell, call",
    "say, answer",
    "touch, feel",
    "drink, sip",
    "search, look in, look under, look behind, rummage",
    "wait, z",
    "yes, y",
    "flee, run, run away, escape",
    "enter, go in, get in, go through, board, climb in",
    "leave, exit, get out, go out",
)
_LEANINGS = {
    "take": "take out, get out, take up, take down, pull up, pull out, pluck, lift, carry, collect, remove, steal",
    "drop": "put, set down, leave, throw away",
    "put": "drop, stow, hide",
    "open": "unlock, open up",
    "unlock": "open",
    "close": "lock",
    "talk": "ask, tell, greet, chat, chat to, chat with, hello, hi",
    "examine": "look, look in, look under, look behind, look through, search, check, study, view, watch, describe",
    "look": "examine, exits",
    "score": "status, health",
    "go": "run, head, move, travel, climb, enter, leave, exit, return, back, crawl, step, follow, go up, go down, "
    "go in, go through, go out, get in, get out, climb up, climb down",
}
GIVING = _list("give, offer, hand, feed, show, throw")
NEEDS_NO_OBJECT = frozenset(
    _list("wait, z, yes, y, no, jump, leap, listen, smell, sniff, sing, dance, sleep, rest, sit, stand, swim, dig")
    + _list("knock, wave, pray, shout, yell, call, flee, escape, hide, search, hello, hi")
)
_OTHER_VERBS = _list("eat, taste, kick, kiss, hug, use, show, pour, ring, shake")


def _kin() -> dict[str, tuple[str, ...]]:
    def plain(verbs: str) -> list[str]:
        return [verb.replace(" on", " in") for verb in _list(verbs)]

    kin: dict[str, tuple[str, ...]] = dict.fromkeys((*sorted(NEEDS_NO_OBJECT), *_OTHER_VERBS), ())
    for group in map(plain, _ALIKE):
        kin.update({verb: tuple(other for other in group if other != verb) for verb in group})
    for meaning, verbs in _LEANINGS.items():
        kin.update({verb: (*kin.get(verb, ()), meaning) for verb in plain(verbs)})
    return kin


KIN = _kin()
"""Verbs that players try, each with the verbs to try in its place when it does nothing itself.

Unlike synonyms these stay apart, so a story may give `push` and `press` different results.
"""
