#!/usr/bin/env python3
"""Hold the checker against the naive enumerator on many generated stories.

compare_proof.py FIRST_SEED LAST_SEED
"""

import sys
from collections import Counter
from multiprocessing import Pool
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.analysis.proof.comparison import UNFINISHED, differences, differences_when_ignoring, methods_for
from tests.oracle.generate import generate
from tests.oracle.judge import judge


def compare(seed: int) -> str:
    data = generate(seed)
    verdict = judge(data, 500)
    if verdict is None:
        return "too large for the enumerator"
    results = {
        method: differences(data, verdict, method, 20) + differences_when_ignoring(data, verdict, seed, method, 20)
        for method in methods_for(seed)
    }
    lines = [(method, line) for method, wrong in results.items() for line in wrong]
    for method, line in lines:
        print(f"seed {seed}, {method}: {line}", file=sys.stderr, flush=True)
    if any(line != UNFINISHED or method == "listing" for method, line in lines):
        return "differ"
    return "agree, but a forced method ran out of time" if lines else "agree"


if __name__ == "__main__":
    first, last = map(int, sys.argv[1:])
    with Pool() as pool:
        counts = Counter(pool.imap_unordered(compare, range(first, last + 1), 4))
    print("; ".join(f"{count:,} {outcome}" for outcome, count in counts.most_common()))
    sys.exit(1 if counts["differ"] else 0)
