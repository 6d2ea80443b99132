#!/usr/bin/env python3
"""Hold `check --against` against the naive enumerator on many generated stories, each with generated edits.

compare_updates.py FIRST_SEED LAST_SEED [PROCESSES]

Seeds from 1,000,000 add nested options and `ask`. Those from 2,000,000 are small worlds.
"""

import sys
from collections import Counter
from multiprocessing import Pool
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.updates.comparison import UNFINISHED, differences, judged, methods_for


def compare(seed: int) -> str:
    if not (case := judged.__wrapped__(seed)):
        return "do not load, or are too large for the enumerator"
    lines = []
    for method in methods_for(seed):
        try:
            lines += ((method, line) for line in differences(*case, method, 40))
        except Exception as error:
            lines.append((method, repr(error)))
    for method, line in lines:
        print(f"seed {seed}, {method}: {line}", file=sys.stderr, flush=True)
    if lines:
        return "undecided" if all(line == UNFINISHED for _, line in lines) else "differ"
    verdict = case[-1]
    return f"agree on {'harm' if verdict.refused or verdict.hopeless or verdict.troubles else 'no harm'}"


if __name__ == "__main__":
    first, last, *processes = map(int, sys.argv[1:])
    with Pool(*processes) as pool:
        counts = Counter(pool.imap_unordered(compare, range(first, last + 1), 4))
    print("; ".join(f"{count:,} {outcome}" for outcome, count in counts.most_common()))
    sys.exit(1 if counts["differ"] else 0)
