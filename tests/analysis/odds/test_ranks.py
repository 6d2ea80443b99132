"""Hints aim for the best ending that is still in reach, and `odds` lists the best first."""

from storyrunner.analysis.odds.hints import Adviser
from storyrunner.cli import main
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import program_of
from tests.helpers import story

RACE = """
states:
  start: {options: {Jog: bronze, Sprint: {chance: 10, to: gold, else: {to: pack}}, Fall: ditch}}
  pack: {options: {Ease off: bronze, Push: silver, Trip: ditch}}
  ditch: {options: {Lie there: out, Limp on: finished}}
  out: {ending: lose, rank: 9}
  finished: {ending: neutral, rank: -1}
  bronze: {ending: win}
  gold: {ending: win, rank: 3}
  silver: {ending: win, rank: 2}
"""


def test_hints_aim_for_the_best_rank_in_reach():
    program = program_of(story(RACE))
    play, adviser = Playthrough(program, 0), Adviser(program, seconds=60)
    first = adviser.advise(play)
    assert first[0] == "Try: Sprint"
    assert first[1].endswith("best ending that is still in reach is 10.0%.")
    play.send("Sprint", [False])
    assert adviser.advise(play)[0] == "Try: Push"
    play.send("Trip")
    assert adviser.advise(play)[:3] == [
        "The story can no longer be won.",
        "Undo 1 move, and you can still win.",
        "Try: Limp on",
    ]
    play.send("undo")
    play.send("undo")
    assert adviser.advise(play) == first


def test_odds_lists_endings_by_rank(tmp_path, capsys):
    (tmp_path / "race.yaml").write_text(RACE.replace(", rank: 9", ", rank: -2"), encoding="utf-8")
    main.run(["odds", str(tmp_path / "race.yaml")])
    firsts = [line.split()[0] for line in capsys.readouterr().out.splitlines() if line.strip()]
    order = ["gold", "silver", "bronze", "finished", "out"]
    assert sorted(order, key=firsts.index) == order
