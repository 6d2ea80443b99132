"""Updating a finished translation after one state in ten is renamed, and another's text is changed."""

import re
import shutil
import statistics
import sys

from tools.benchmarks.cases import Rows
from tools.benchmarks.measure import STORYRUNNER, TOOLS, Bench, Run


def translating(bench: Bench) -> Rows:
    story, po, finished = (bench.folder / name for name in ("tome.yaml", "tome.es.po", "finished.po"))
    book = bench.story("book", 10000).read_text(encoding="utf-8")
    story.write_text(book, encoding="utf-8")
    update = (*STORYRUNNER, "translate", story, "es")
    bench.once(update)
    filled = re.sub(r'(?m)^msgid "(.+)"\nmsgstr ""', r'msgid "\1"\nmsgstr "¡\1!"', po.read_text(encoding="utf-8"))
    finished.write_text(filled, encoding="utf-8")
    edited = re.sub(r"(?s)(\n  s\d*5:.*?text: \"?)", r"\1Then ", book)
    story.write_text(re.sub(r"\bs(\d*0)\b", r"renamed\1", edited), encoding="utf-8")
    quick = (*STORYRUNNER, "check", "--quick", bench.story("book", 10000))
    babel = (sys.executable, TOOLS / "benchmarks" / "babel_po.py", finished, bench.folder / "copy.po")
    rounds = []
    for _ in range(bench.repeats):
        shutil.copy(finished, po)
        rounds.append([bench.once(command) for command in (update, quick, babel)])
    ours, check, library = (
        Run(statistics.median(run.seconds for run in runs), max(run.megabytes for run in runs), runs[-1].output)
        for runs in zip(*rounds, strict=True)
    )
    work, fuzzy = "Updating the translation of book 10000", re.findall(r"[\d,]+ fuzzy", ours.output)[0]
    for name, peer, target in (("`check --quick`", check, "at most 3×"), ("Babel reading and writing it", library, "")):
        yield work, f"{ours}; {fuzzy}", f"{name}: {peer}", f"{ours.seconds / peer.seconds:.1f}× the time", target
