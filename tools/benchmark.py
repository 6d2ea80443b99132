#!/usr/bin/env python3
"""Run every benchmark, each beside its peer, and print the table of docs/performance.md.

    python3 tools/dev.py benchmark                    installs the Python peers first
    python3 tools/dev.py benchmark --only proof odds

inkjs is installed with npm into a temporary folder. Run this on a machine that is doing nothing else.
"""

import argparse
import compileall
import sys
import tempfile
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from tools.benchmarks.measure import Bench  # noqa: E402

# Each group's module is imported late, since a child's peak memory starts from this process's.
CASES = ("loading", "playing", "proof", "large_proofs", "shapes", "large_shapes", "folder", "odds", "maps")
GROUPS = {
    **dict.fromkeys(CASES, "cases"),
    "publishing": "publishing",
    "runtime": "runtime",
    "translating": "translation",
    "updates": "updates",
    "editing": "editing",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=list(GROUPS))
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    # An installed package has its bytecode, and so do the peers.
    compileall.compile_dir(ROOT / "storyrunner", quiet=1)
    print("| Work | storyrunner | Beside | Result | Target |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), arguments.repeats)
        for group in arguments.only:
            for row in getattr(import_module(f"tools.benchmarks.{GROUPS[group]}"), group)(bench):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
