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
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from tools.benchmarks import cases, editing, publishing, runtime, translation, updates  # noqa: E402
from tools.benchmarks.measure import Bench  # noqa: E402

GROUPS = {
    group.__name__: group
    for group in (
        cases.loading,
        cases.playing,
        cases.proof,
        cases.large_proofs,
        cases.shapes,
        cases.large_shapes,
        cases.folder,
        cases.odds,
        cases.maps,
        publishing.publishing,
        runtime.runtime,
        translation.translating,
        updates.updates,
        editing.editing,
    )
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
            for row in GROUPS[group](bench):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
