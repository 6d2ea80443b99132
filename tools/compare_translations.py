"""Play generated stories beside hostile translations: `python tools/compare_translations.py COUNT [FIRST_SEED]`."""

import sys
import tempfile
import traceback
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from storyrunner.runtime import interpreter
from tests.translation.hostile import compare


def main(count: int, first: int = 0) -> int:
    # An endless loop is otherwise played 100,000 times round.
    interpreter.MAX_WITHOUT_WAITING = 500  # type: ignore[attr-defined]
    failures = 0
    for seed in range(first, first + count):
        with tempfile.TemporaryDirectory() as folder:
            try:
                compare(seed, folder)
            except Exception:
                failures += 1
                print(f"Seed {seed}: {traceback.format_exc(-1)}")
    print(f"{count - failures} of {count} translations changed nothing.")
    return min(failures, 1)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
