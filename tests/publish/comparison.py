"""Playing one story in both runtimes, with random moves, and holding every turn and every save against each other."""

import json
import random
from collections import Counter
from itertools import groupby, islice
from tempfile import TemporaryDirectory

import storyrunner
from storyrunner.core.moves import offers
from storyrunner.core.program import CARRIED
from storyrunner.core.steps import Wait
from storyrunner.rendering.menu import menu
from storyrunner.rendering.paragraphs import render
from storyrunner.runtime.answers import read_answer
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of
from tests.publish.invented import EDGES, ODD_WORDS, drafts, kind_of
from tests.publish.node import OpeningFault
from tests.translation import hostile
from tests.translation.catalogues import Project

NUMBERS = [*map(str, EDGES[:9]), "1,000", "1.000", "1 000", "−2", "+3.", "1.5", "１２", "٣", "9" * 20]
JUNK = [None, True, False, 0, -1, 3, 1.0, 1e30, 2**53 + 1, 2**64, -(2**70), "", "7", "e\u0301", "\ud83d", [], {}, [[]]]
JUNK += [str(2**64 - 1), "__proto__", "constructor", {"state": "hub", "resume": True}, ["state", "hub"], "x " * 200]


class Difference(AssertionError):
    pass


def _paragraph(each):
    return each and [each.kind, each.runs, each.verbatim, each.label, each.health, each.media]


def _sights(play):
    situation, wait = play.situation, play.situation.step
    if type(wait) is not Wait or wait.around or play.asked:
        return []
    return sorted(thing.id for thing in (situation.in_sight() if wait.in_room else situation.contents(CARRIED)))


def report(play):
    """As driver.js gives it. The page words a fault without its place in the writer's files."""
    turn = play.turn
    return {
        **{name: getattr(turn, name) for name in ("state", "ok", "ending", "values", "inventory", "asking")},
        "paragraphs": list(map(_paragraph, play.paragraphs)),
        "choices": [[_paragraph(label), _paragraph(reason)] for _, label, reason in play.menu],
        "status": _paragraph(play.status),
        "fault": play.fault and play.fault.rule,
        "isStuck": play.is_stuck,
        "sights": _sights(play),
        "save": play.save(),
    }


def _joined(runs):
    """Nobody can see where words of one style are cut."""
    return [("".join(words for words, _ in group), style) for style, group in groupby(runs, lambda run: run[1])]


def differences(ours, theirs):
    def plain(name, turn):
        value = json.loads(turn[name]) if name == "save" else turn[name]
        if name == "paragraphs":
            value = [[kind, _joined(runs), *rest] for kind, runs, *rest in value[: -1 if turn["fault"] else None]]
        # As text, since to Python `true` is 1.
        return json.dumps(value, sort_keys=True)

    return {name: pair for name in ours if len(set(pair := (plain(name, ours), plain(name, theirs)))) > 1}


def damaged(save, luck):
    save = json.loads(save)
    for _ in range(luck.randint(1, 2)):
        node = save
        while True:
            key = luck.choice(
                [*node, "menu", "room", "10", "__proto__"] if isinstance(node, dict) else range(len(node))
            )
            child = node.get(key) if isinstance(node, dict) else node[key]
            if not (child and isinstance(child, dict | list) and luck.random() < 0.8):
                break
            node = child
        node[key] = json.loads(json.dumps(luck.choice(JUNK)))
    return json.dumps(save)


class Pair:
    """One game, in the terminal's runtime and in the page's."""

    def __init__(self, node, luck, counts):
        self.node, self.luck, self.counts, self.log, self.missed = node, luck, counts, [], []

    def open(self, *stories):
        self.programs, self.edition = list(map(program_of, stories)), 0
        self.node.open(*stories)

    @property
    def program(self):
        return self.programs[self.edition]

    def switch(self):
        """The terminal changes its language by way of a save."""
        self.counts["changes of language"] += 1
        self.edition = 1 - self.edition
        self._begin(saved=self.play.save())
        self.check(self.node.ask("switchTo", self.edition) | {"paragraphs": report(self.play)["paragraphs"]})
        self.cross()

    def agrees(self, theirs):
        """Every turn that counts has passed here, however it was brought about."""
        if differences(report(self.play), theirs):
            return False
        self.theirs = theirs
        self.counts["turns"] += 1
        self.counts["moves that never wait"] += theirs["fault"] == "endless-loop"
        return True

    def check(self, theirs):
        if not self.agrees(theirs):
            found = differences(report(self.play), theirs)
            shown = "".join(
                f"\n{name}:\n  terminal {a[:1500]}\n  page     {b[:1500]}" for name, (a, b) in found.items()
            )
            raise Difference(f"after {str(self.log[-12:])[-900:]}{shown}")

    def both(self, in_terminal, *request):
        """Whether both could. They must refuse a save in the same words, or both find that the opening faults."""
        self.log.append(tuple(str(part)[:40] for part in request))
        results = []
        for attempt in (in_terminal, lambda: self.node.ask(*request)):
            try:
                results.append(attempt())
            except storyrunner.SaveError as error:
                results.append(error.words(self.program.catalogue).partition("\n")[0])
            except (storyrunner.StoryError, OpeningFault):
                results.append("The opening faults.")
        if not any(isinstance(result, str) for result in results):
            self.check(results[1])
        elif results[0] != results[1]:
            raise Difference(f"{request}:\n  terminal {str(results[0])[:300]}\n  page     {str(results[1])[:300]}")
        return not isinstance(results[0], str)

    def _begin(self, **how):
        self.play = Playthrough(self.program, self.seed, **how)
        self.play.bind()

    def start(self, seed):
        self.seed = seed
        return self.both(self._begin, "start", str(seed))

    def cross(self):
        """Each takes up the other's save."""
        self.counts["saves crossed"] += 1
        return self.both(
            lambda: self._begin(saved=self.theirs["save"]), "restore", self.play.save(), str(self.seed), self.edition
        )

    def restore(self, save):
        return self.both(lambda: self._begin(saved=save), "restore", save, str(self.seed), self.edition)

    def send(self, line):
        self.both(lambda: self.play.send(line), "game", "send", line)

    def moves(self):
        situation = self.play.situation
        wait = situation.step
        return (
            list(filter(situation.can, offers(self.program, wait, situation.in_sight()))) if type(wait) is Wait else []
        )

    def answer(self):
        luck, slot = self.luck, self.program.slots[self.play.asked.ask]
        if slot.kind == "number":
            return luck.choice([*NUMBERS, str(luck.randint(slot.low, slot.high)), str(slot.high + 1), "x"])
        wanted = luck.choice(self.program.answers.get(self.play.asked.ask) or ODD_WORDS)
        odd = " ".join(luck.sample(ODD_WORDS, 8))
        return luck.choice([wanted, wanted.upper(), wanted.lower(), f" {wanted}\t", odd, odd * 300, "  ", "\ud83d"])

    def act(self):
        luck, play = self.luck, self.play
        draw, commands = luck.random(), [offer for offer in self.moves() if offer.commands]
        if play.asked and draw < 0.9:
            self.send(self.answer())
        elif draw < 0.08 or play.asked:
            self.send("/undo")
        elif draw < 0.12:
            self.cross()
        elif draw < 0.16:
            save = damaged(play.save(), luck)
            self.counts[
                "damaged saves loaded"
                if self.both(lambda: play.load(save), "game", "load", save)
                else "damaged saves refused"
            ] += 1
        elif draw < 0.18:
            self.send(luck.choice(["/look", "/restart"]))
            for page in self.program.pages:
                if json.loads(json.dumps(list(map(_paragraph, render(page.text, play.situation))))) != self.node.ask(
                    "page", page.id
                ):
                    raise Difference(f"the page {page.id}")
        elif draw < 0.3 and len(self.programs) > 1:
            self.switch()
        elif draw < 0.45 and self.theirs["touches"]:
            self.touch()
        elif commands and (draw < 0.75 or not play.menu):
            self.type(play.line_for(luck.choice(commands)))
        elif play.menu:
            at = luck.randrange(len(play.menu))
            play.dispatcher.forget()
            self.both(lambda: play.send(str(at + 1)), "choose", at)
        else:
            self.send(luck.choice(["/undo", "/undo", "/restart"]))

    def follow(self, theirs, answer=""):
        """Make whichever of the terminal's moves gives the page's turn. There must be one."""
        play = self.play
        for offer in self.moves():
            play._start_turn()
            before = play._checkpoint()
            value = offer.ask is not None and read_answer(self.program.catalogue, answer, self.program.slots[offer.ask])
            play._end_turn(value is not None and play._move(offer, before, value))
            if self.agrees(theirs):
                play.history += [before] * len(play.taken)
                return
            play._fall_back(before)
        raise Difference(f"after {self.log[-12:]}, the page made no move of the terminal's: {theirs}")

    def touch(self):
        listed = {entry.label.text for entry in menu(self.play.situation, True) if not entry.offer.exit}
        touchable = {label for _, label, _ in self.theirs["touches"]} | {entry.label.text for entry in self.play.menu}
        exits = sum(under is None for under, _, _ in self.theirs["touches"])
        if len(listed - touchable) > exits:
            raise Difference(f"after {self.log[-12:]}, nothing to touch for {listed - touchable}")
        at = self.luck.randrange(len(self.theirs["touches"]))
        self.log.append(("touch", self.theirs["touches"][at]))
        self.counts["touches"] += 1
        theirs = self.node.ask("touch", at)
        if theirs["asking"] and (theirs := self.node.send("2"))["asking"]:
            self.node.send("/undo")
        if theirs["change"] or theirs["fault"]:
            self.follow(theirs, "2")

    def type(self, line):
        """The page may miss a line or read it otherwise, but only as a move that the story has."""
        self.log.append(("type", line))
        save, theirs = self.play.save(), self.node.send(line)
        self.play.send(line)
        if self.agrees(theirs):
            self.counts["lines read alike"] += 1
            return
        self.counts["lines read otherwise" if theirs["change"] else "lines missed"] += 1
        self.missed.append((line, theirs["paragraphs"]))
        self._begin(saved=save)
        if theirs["change"] == "move" and json.loads(theirs["save"])["moves"] == self.play.moves + 1:
            self.play.interpreter.chapter = self.play.situation.state.chapter
            self.follow(theirs)
        self.restore(save)


def loadable(seed):
    """The seed's stories all have one id, so that each can pass for an edition of the one before."""
    for draft in islice(drafts(seed), 200):
        try:
            yield storyrunner.loads(
                f"id: same\n{draft}" if isinstance(draft, str) else json.dumps(draft | {"id": "same"})
            )
        except storyrunner.StoryError:
            continue


def translated(story, luck):
    """The story, and a translation of it that is full of traps."""
    with TemporaryDirectory() as folder:
        project = Project(folder, program_of(story).place.source.text, luck.choice(hostile.LANGUAGES), "story.json")
        project.fill(
            hostile.translator(luck, project.story, [entry.source for entry in project.entries] or ["nothing"])
        )
        return project.story, project.story.translated(project.language)


def compare(node, seed, turns=30):
    """Raises Difference. Gives counts of what was done. A refused save or a touch that moves nothing is no turn."""
    luck, counts, stories = random.Random(seed), Counter(), loadable(seed)
    pair = Pair(node, luck, counts)
    story = next(stories)
    pair.open(*(translated(story, luck) if kind_of(seed) == "translated" else [story]))
    counts[f"{kind_of(seed)} stories"] += 1
    if not pair.start(luck.choice([seed, luck.getrandbits(64)])):
        return counts
    saves = []
    # A move that never waits runs for 100,000 steps, and another would show nothing new.
    while counts["turns"] < turns and not counts["moves that never wait"]:
        pair.act()
        saves.append(pair.theirs["save"])
    pair.open(next(stories))
    for save in luck.sample(saves, min(len(saves), 4)):
        if pair.restore(save):
            counts["saves loaded in another edition"] += 1
            pair.act()
    if kind_of(seed) not in ("awkward world", "translated") and (
        counts["lines read otherwise"] or counts["lines missed"]
    ):
        raise Difference(f"lines were not read alike: {pair.missed[-1:]}")
    return counts
