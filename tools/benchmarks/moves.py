#!/usr/bin/env python3
"""Time moves through `Game.send`, and print microseconds a move.

moves.py choices STORY MOVES    numbered choices at random, starting again at each ending
moves.py typed WORLD MOVES      walking, examining, taking and dropping
moves.py long STORY MOVES       one game, then undone to its start: the first half, and the second
"""

import random
import sys
import time

import storyrunner
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of


def choices(story: storyrunner.Story, moves: int) -> list[float]:
    game = storyrunner.Game(story, seed=1)
    _choose(game, moves // 5)
    return [_choose(game, moves)]


def _choose(game: storyrunner.Game, moves: int) -> float:
    pick = random.Random(1).random
    start = time.perf_counter()
    for _ in range(moves):
        turn = game.turn
        game.send("restart" if turn.ending else str(1 + int(pick() * len(turn.choices))))
    return (time.perf_counter() - start) / moves * 1e6


def typed(story: storyrunner.Story, moves: int) -> list[float]:
    rehearsal, rng = Playthrough(program_of(story), seed=1), random.Random(1)
    situation, lines, sent = rehearsal.situation, ["take lamp", "light lamp"], 0
    while sent < moves:
        if sent == len(lines):
            for thing in situation.contents(situation.state.room)[:1]:
                lines += (f"x {thing.name}", f"take the {thing.name}", f"drop {thing.name.split()[-1]}")
            ways = [way.exit for way in situation.state.exits if situation.can(way) and way.exit != "out"]
            lines.append(rng.choice(ways))
        rehearsal.send(lines[sent])
        sent += 1
    game = storyrunner.Game(story, seed=1)
    start = time.perf_counter()
    for line in lines[:moves]:
        game.send(line)
    return [(time.perf_counter() - start) / moves * 1e6]


def long(story: storyrunner.Story, moves: int) -> list[float]:
    game = storyrunner.Game(story, seed=1)
    # A shorter stretch would be decided by whether one of Python's rare full collections falls in it.
    halves = [_choose(game, moves // 2) for _ in range(2)]
    undone = 0
    while game.undo().ok:
        undone += 1
    assert undone == moves
    return halves


if __name__ == "__main__":
    kind, path, count = sys.argv[1:]
    print(*{"choices": choices, "typed": typed, "long": long}[kind](storyrunner.load(path), int(count)))
