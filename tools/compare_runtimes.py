#!/usr/bin/env python3
"""Hold the page's runtime against the terminal's on many generated stories. It needs Node.js.

compare_runtimes.py FIRST_SEED LAST_SEED
"""

import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.publish.comparison import Difference, compare
from tests.publish.invented import kind_of
from tests.publish.node import Node, ScriptError

if __name__ == "__main__":
    first, last = map(int, sys.argv[1:])
    counts: Counter[str] = Counter()
    with Node() as node:
        for seed in range(first, last + 1):
            try:
                counts += compare(node, seed)
            except (Difference, ScriptError) as difference:
                counts["stories differ"] += 1
                print(f"seed {seed}, {kind_of(seed)}: {difference}", file=sys.stderr, flush=True)
    print(f"{last - first + 1:,} stories:", "; ".join(f"{count:,} {name}" for name, count in sorted(counts.items())))
    sys.exit(1 if counts["stories differ"] else 0)
