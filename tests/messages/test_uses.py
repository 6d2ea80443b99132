"""The source and the catalogue agree, and no sentence for a reader is written anywhere else."""

import ast
import random
import re
from fnmatch import filter as matching

import pytest

import storyrunner
from storyrunner.core.moves import DIRECTIONS
from storyrunner.messages import IN_ENGLISH
from storyrunner.messages.catalogue import OWN_COMMANDS
from storyrunner.messages.templates import parse
from tests.helpers import ROOT

pytest_plugins = ["tests.playing"]

CATALOGUE = IN_ENGLISH.entries
PACKAGE = ROOT / "storyrunner"
TREES = {
    path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py")
}
SECTIONS = {id.partition(".")[0] for id in CATALOGUE}
TAKE_AN_ID = ("message", "no", "unclear", "Message")
FOR_READERS = (
    *("core/", "compiler/", "runtime/", "parser/", "rendering/", "messages/", "saves/", "session/", "cli/playing/"),
    "analysis/odds/hints.py",
)
FOR_WRITERS = (
    *("core/serialisation/", "messages/rewording.py", "runtime/luck.py", "session/reloading.py"),
    *("cli/playing/watching.py", "cli/playing/walkthroughs.py"),
)


def pattern(node):
    """A string as it is written, with `*` for each value in it."""
    if isinstance(node, ast.JoinedStr):
        return "".join(part.value if isinstance(part, ast.Constant) else "*" for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def strings(node, skip=lambda node: False):
    """All but docstrings."""
    if (text := pattern(node)) is not None:
        yield text
    for child in ast.iter_child_nodes(node):
        is_part = isinstance(node, ast.Expr | ast.JoinedStr) and isinstance(child, ast.Constant)
        if not is_part and not skip(child):
            yield from strings(child, skip)


def ids_in(node):
    found = (re.fullmatch(r"(\w+)\.(?!html|css|js$)[\w*]+", text) for text in strings(node))
    return [match[0] for match in found if match and match[1] in SECTIONS]


def name_called(node):
    return getattr(node.func, "id", getattr(node.func, "attr", "")) if isinstance(node, ast.Call) else ""


def is_not_for_readers(node):
    """An error for the writer or for a programmer."""
    name = getattr(node.targets[0], "id", "") if isinstance(node, ast.Assign) else name_called(node)
    return re.fullmatch(r"Problem|WrongLuck|_BUSY|(?!Save)\w+Error", name)


def holes_of(id):
    entry = CATALOGUE[id]
    return {name for name, _, _ in parse(entry if isinstance(entry, str) else entry["other"])[1]}


def test_every_id_in_the_source_is_known_and_every_entry_is_used():
    named = {id for tree in TREES.values() for id in ids_in(tree)}
    calls = (node for tree in TREES.values() for node in ast.walk(tree) if name_called(node) in TAKE_AN_ID)
    named |= {text for call in calls if (text := pattern(call.args[0]))}
    assert [id for id in named if not matching(CATALOGUE | IN_ENGLISH.page_entries, id)] == []
    used = {id for each in named for id in matching(CATALOGUE, each)}
    used |= {f"{id}_help" for id in used if id.startswith("fault.")}
    assert used == CATALOGUE.keys()


def test_each_call_gives_the_holes_of_its_entry():
    checked = 0
    for path, tree in TREES.items():
        for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
            for call in (node for node in ast.walk(function) if name_called(node) in TAKE_AN_ID):
                ids, given = ids_of(call, function), holes_given(call)
                if ids and None not in given:
                    wanted = {
                        hole
                        for id in ids
                        for each in (id, f"{id}_help")
                        if each in CATALOGUE
                        for hole in holes_of(each)
                    }
                    assert given == wanted, f"{path}:{call.lineno}"
                    checked += 1
    assert checked > 150


def ids_of(call, function):
    """Those in its first argument, or in what the function has assigned to a name there."""
    names = {node.id for node in ast.walk(call.args[0]) if isinstance(node, ast.Name)}
    assigned = [
        node.value
        for node in ast.walk(function)
        if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") in names
    ]
    found = [id for node in (call.args[0], *assigned) for id in ids_in(node)]
    # The code may never ask for some of those that a `*` matches.
    return [id for id in found if id in CATALOGUE]


def holes_given(call):
    if name_called(call) == "Message":
        return {key and key.value for key in getattr(call.args[1], "keys", [None])}
    return {keyword.arg for keyword in call.keywords}


@pytest.mark.parametrize(
    "path", [path for path in TREES if path.startswith(FOR_READERS) and not path.startswith(FOR_WRITERS)]
)
def test_no_sentence_is_written_in_the_source(path):
    texts = strings(TREES[path], skip=is_not_for_readers)
    assert [text for text in texts if re.search(r"^[A-Z][a-z']+:? [a-z*]|(^| )[A-Za-z]{2,}[.?!]$", text)] == []


# It is in Greek letters, so that any Latin word that is shown has come from storyrunner.
WORLD = """
title: Νησί
author: Ζωή
style: STYLE
health: 9
vars: {όνομα: κανείς}
inventory: [λάμπα]
items:
  λάμπα: {light: true, description: Παλιά.}
  κουτί: {closed: true, key: κλειδί, holds: [χάρτης], fixed: true}
  σάκος: {holds: []}
  κλειδί: {name: μικρό κλειδί}
  άλλο: {name: μεγάλο κλειδί}
  χάρτης: {read: Εδώ., keep: true}
  ψάρι:
characters:
  γάτα: {talk: Νιάου., holds: [ψάρι], wanders: {among: [αυλή, κελάρι], chance: 50}}
states:
  αυλή:
    items: [κουτί, σάκος, κλειδί, άλλο]
    characters: [γάτα]
    exits: {down: κελάρι, πέρα: πόρτα, north: {to: τέλος, if: has(χάρτης), locked: Όχι.}}
  κελάρι: {dark: true, exits: {up: αυλή}}
  πόρτα:
    options:
      - {text: Πίσω, to: αυλή}
      - {text: Πέσε, health: -5}
      - {text: Πες, ask: όνομα, result: "{όνομα}"}
      - {text: Μπες, locked: Κλειστά.}
  τέλος: {ending: win}
"""
VERBS = ("take", "drop", "put", "open", "close", "talk", "examine", "read", "go", "use")
NOUNS = ("λάμπα", "κουτί", "σάκος", "κλειδί", "μικρό κλειδί", "χάρτης", "γάτα", "ψάρι", "αυλή", "ξξξ", "all", "it", "")
ALONE = (*"1 2 3 4 9 up down north πέρα ξξξ look inventory score again help undo undo restart save load".split(), "")
TYPED = {
    *VERBS,
    *DIRECTIONS,
    *OWN_COMMANDS,
    "all",
    "it",
    "with",
    "inventory",
    "score",
    "again",
    "quicksave",
    "autosave",
}


def mark_every_entry(monkeypatch):
    """Replaces each by a mark and its holes, and gives the ids by their marks."""
    marks = {f"§{number}": id for number, id in enumerate(CATALOGUE)}
    for mark, id in marks.items():
        entry = CATALOGUE[id]
        holes = re.findall(r"\{.*?\}", entry if isinstance(entry, str) else entry["other"])
        monkeypatch.setitem(CATALOGUE, id, f" {mark} {' '.join(holes)} ")
    return marks


@pytest.mark.parametrize("style", ["choices", "adventure"])
def test_with_every_entry_replaced_no_english_is_left(style, sit, ferry, monkeypatch):
    marks = mark_every_entry(monkeypatch)
    ferry.write_text(WORLD.replace("STYLE", style), encoding="utf-8")
    assert not storyrunner.check(ferry, quick=True).findings
    luck, lines = random.Random(0), ["hint"]
    for _ in range(700):
        verb, noun, other = luck.choice(VERBS), luck.choice(NOUNS), luck.choice(NOUNS)
        lines += luck.choice(ALONE), f"{verb} {noun} {luck.choice(['', '', f'in {other}', f'with {other}'])}"
    first = sit(*lines, "restart", "down", "quit", flags=("--seed", "1"))
    second = sit("load ξξξ")
    shown = first.out + first.err + second.out + second.err
    assert set(re.findall(r"[a-z]+", shown.lower())) - TYPED == set()
    assert len({marks[mark] for mark in re.findall(r"§\d+", shown)}) > 80
