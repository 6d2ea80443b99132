#!/usr/bin/env python3
"""Write `generate.py book SIZE` as ink, on standard output: ink.py SIZE"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from generate import generate

if __name__ == "__main__":
    print("-> s0")
    for id, state in generate("book", int(sys.argv[1]))["states"].items():
        choices = [f"+ [{option['text']}] -> {option['to']}" for option in state.get("options", ())]
        print(f"=== {id} ===", state["text"], *choices or ["-> END"], sep="\n")
