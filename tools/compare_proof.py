#!/usr/bin/env python3
"""Hold the checker against the naive enumerator on many generated stories.

compare_proof.py FIRST_SEED LAST_SEED
"""

import os
import sys
from collections import Counter
from multiprocessing import Pool
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.oracle.generate import generate
from tests.oracle.judge import judge
from tests.proof.comparison import differences, methods_for


def compare(seed: int) -> str:
    data = generate(seed)
    verdict = judge(data, 500)
    if verdict is None:
        return "too large for the enumerator"
    wrong = [
        f"seed {seed}, {method}: {line}" for method in methods_for(seed) for line in differences(data, verdict, method)
    ]
    if wrong:
        print("\n".join(wrong), flush=True)
    return "differ" if wrong else "agree"


if __name__ == "__main__":
    first, last = map(int, sys.argv[1:])
    with Pool(int(os.environ.get("JOBS", 0)) or None) as pool:
        counts = Counter(pool.imap_unordered(compare, range(first, last + 1), 4))
    print(", ".join(f"{count:,} {outcome}" for outcome, count in counts.most_common()))
    sys.exit(1 if counts["differ"] else 0)
