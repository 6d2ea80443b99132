#!/usr/bin/env python3
"""Play Twine stories at random in the real engines, and compare their imports with that at each step.

    compare_twine.py --engines FOLDER STORY...
    compare_twine.py --engines FOLDER --generate 0 50

FOLDER holds harlowe*/format.js and sugarcube*/format.js, as in Twine's own `story-formats`. The exit status is 1 if a
play differs with nothing listed, or a story could not be compared.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from storyrunner import StoryError
from storyrunner.support.words import printable
from storyrunner.twine.passages import TwineError, TwineStory
from storyrunner.twine.reading.story_files import read_story, read_text
from tools.twine_plays.browser import Engines, NotPlayed
from tools.twine_plays.generate import generate
from tools.twine_plays.steps import Play, file_name, read_plays, write_plays
from tools.twine_plays.verdict import Comparison, Verdict


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stories", nargs="*", metavar="STORY", help="anything that `import` takes")
    parser.add_argument("--engines", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--generate", type=int, nargs=2, default=(0, 0), metavar=("FIRST", "END"), help="seeds")
    parser.add_argument("--plays", type=int, default=6, help="for each story (6)")
    parser.add_argument("--clicks", type=int, default=40, help="the most in a play (40)")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="store the engines' plays there, and reuse them")
    parser.add_argument("--all", action="store_true", help="show the differences after a listed part too")
    return parser.parse_args()


def main(options: argparse.Namespace, stack: ExitStack) -> int:
    engines = Engines(options.engines, stack)

    def plays_of(name: str, story: TwineStory) -> list[Play]:
        kept = options.keep and options.keep / file_name(name, story)
        if kept and kept.exists():
            return read_plays(kept)
        plays = engines.record(story, options.plays, options.clicks)
        if kept:
            options.keep.mkdir(parents=True, exist_ok=True)
            write_plays(kept, plays)
        return plays

    verdicts: Counter[Verdict] = Counter()
    passages = whole = steps = failures = 0
    for name, text in sources(options):
        try:
            comparison = Comparison(read_text(text) if text else read_story([name]))
            passages, whole = passages + comparison.passages, whole + comparison.whole
            judged = comparison.judge(plays_of(name, comparison.twine))
        except (NotPlayed, OSError, StoryError, TwineError) as error:
            failures += 1
            print(printable(f"{name}: not compared: {error}"), flush=True)
            continue
        own = Counter(each.verdict for each in judged)
        verdicts, steps = verdicts + own, steps + sum(each.steps for each in judged)
        tally = ", ".join(f"{own[verdict]} {verdict.name.lower()}" for verdict in Verdict if own[verdict])
        print(printable(f"{name}: {comparison.whole} of {comparison.passages} passages whole; {tally}"), flush=True)
        shown = [each for each in judged if each.difference and (options.all or each.verdict is not Verdict.LISTED)]
        for each in {str(each).partition("\n")[0]: each for each in shown}.values():
            print(printable(f"  {each.verdict.name.lower()}: {each}"), flush=True)
    print(f"\n{whole:,} of {passages:,} passages converted whole ({whole / max(passages, 1):.1%}).")
    print(f"{verdicts.total():,} plays, with {steps:,} steps compared. Stories not compared: {failures}.")
    for verdict in Verdict:
        print(f"{verdicts[verdict]:6,} {verdict.value}")
    return 1 if failures or verdicts[Verdict.SILENT] else 0


def sources(options: argparse.Namespace) -> Iterator[tuple[str, str]]:
    """Each story's name, and its text unless it is a file."""
    yield from ((path, "") for path in options.stories)
    yield from ((f"seed-{seed}", generate(seed)) for seed in range(*options.generate))


if __name__ == "__main__":
    with ExitStack() as stack:
        sys.exit(main(arguments(), stack))
