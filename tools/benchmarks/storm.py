#!/usr/bin/env python3
"""Ask the Storm model checker for the odds of a benchmark dungeon, and print them as `storyrunner odds --json` does.

storm.py dungeon.json     a story written by `generate.py dungeon N --json`
storm.py dungeon 120      the same, generated here

It needs stormpy, which is no dependency of storyrunner. The model has one state for each situation of the story
and one command for each option, with the option's luck folded in. Read as a DTMC, in which open commands are
equally likely, it is the random reader; read as an MDP, it is the best play.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

import stormpy

Data = dict[str, Any]
PRECISION = "1/1000000000"
ENGINES = {"sparse": stormpy.Engine.SPARSE, "hybrid": stormpy.Engine.HYBRID}


def prism_model(story: Data, kind: str) -> str:
    numbers = {state: number for number, state in enumerate(story["states"])}
    last, health = len(numbers) - 1, story["health"]
    lines = [kind, "module story", f"  s : [0..{last}] init 0;", f"  health : [0..{health}] init {health};"]
    lines += (f"  {flag} : bool init false;" for flag in story["flags"])
    lines += (f"  {name} : [{var['min']}..{var['max']}] init {var['start']};" for name, var in story["vars"].items())
    for state, number in numbers.items():
        for option in story["states"][state].get("options", ()):
            guard = f"s={number} & health>0"
            if "if" in option:
                guard += " & " + re.sub(r"\bnot ", "!", option["if"]).replace(" and ", " & ")
            lines.append(f"  [] {guard} -> {updates(story, option, numbers[option['to']])};")
    lines += [
        f"  [] s={last} | health=0 -> true;",
        "endmodule",
        f'label "win" = s={last};',
        f'label "death" = s!={last} & health=0;',
        f'rewards "moves" s!={last} & health>0 : 1; endrewards',
    ]
    return "\n".join(lines) + "\n"


def updates(story: Data, option: Data, target: int) -> str:
    writes = [f"(s'={target})"]
    if "set" in option:
        writes.append(f"({option['set']}'=true)")
    for name, amount in option.get("add", {}).items():
        var = story["vars"][name]
        writes.append(f"({name}'=max({var['min']},min({var['max']},{name}+({amount}))))")
    plain = " & ".join(writes)
    if "then" not in option:
        return plain
    chance, change = option["then"]["chance"], option["then"]["health"]
    hurt = f"(health'=max(0,min({story['health']},health+({change}))))"
    return f"{chance}/100 : {plain} & {hurt} + {100 - chance}/100 : {plain}"


def ask(story: Data, kind: str, questions: list[str], engine: str) -> tuple[list[float], int]:
    """The answers, and the number of states. All the questions share one build of the model."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "story.prism")
        path.write_text(prism_model(story, kind), encoding="utf-8")
        program = stormpy.parse_prism_program(str(path))
    properties = stormpy.parse_properties(";".join(questions), program)
    model = stormpy.build_model(program, properties, engine=ENGINES[engine])
    environment = stormpy.environments.sound()
    solver = environment.solver()
    solver.min_max().precision = solver.native().precision = stormpy.Rational(PRECISION)
    answers = []
    for question in properties:
        result = stormpy.model_checking(
            model, question, only_initial_states=True, engine=ENGINES[engine], environment=environment
        )
        result.filter(stormpy.create_filter_initial_states(model))
        answers.append(float(result.get_min()))
    return answers, model.nr_states


def odds(story: Data, engine: str) -> Data:
    at_random = ['P=? [F "win"]', 'P=? [F "death"]', 'R{"moves"}=? [F "win" | "death"]']
    (win, death, moves), states = ask(story, "dtmc", at_random, engine)
    (best_win, best_death), _ = ask(story, "mdp", ['Pmax=? [F "win"]', 'Pmax=? [F "death"]'], engine)
    return {
        "situations": states,
        "moves": moves,
        "win": {"random": win, "best": best_win},
        "endings": {
            list(story["states"])[-1]: {"kind": "win", "random": win, "best": best_win},
            "death": {"kind": "lose", "random": death, "best": best_death},
        },
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("story", help="a JSON file, or `dungeon`")
    parser.add_argument("size", type=int, nargs="?", help="the number of states to generate")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--engine", choices=ENGINES, default="hybrid", help="hybrid is the faster here")
    arguments = parser.parse_args()
    if arguments.size is None:
        story = json.loads(Path(arguments.story).read_text(encoding="utf-8"))
    else:
        sys.path.insert(0, str(Path(__file__).parent.parent))
        from generate import generate

        story = generate(arguments.story, arguments.size, arguments.seed)
    # Storm writes its warnings to standard output.
    with os.fdopen(os.dup(1), "w") as output:
        os.dup2(2, 1)
        print(json.dumps(odds(story, arguments.engine)), file=output)


if __name__ == "__main__":
    main()
