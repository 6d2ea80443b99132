#!/usr/bin/env python3
"""Fuzz the code that reads stories, with atheris (the `fuzz` extra).

python tools/fuzz/loading.py expression -max_total_time=600
python tools/fuzz/loading.py text -max_total_time=600
python tools/fuzz/loading.py story -max_total_time=600

Other arguments go to libFuzzer. An input that fails is written to the present folder; give its name to run it again.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["storyrunner"]):
    import storyrunner
    import storyrunner.compiler.story
    import storyrunner.game
    import storyrunner.syntax.yaml.error_recovery
    from storyrunner.checks.check import check_draft
    from storyrunner.findings.text_format import format_finding
    from storyrunner.model.keys import VOCABULARY
    from storyrunner.runtime import interpreter
    from storyrunner.story import read_draft

CASES = Path(__file__).parents[2] / "tests" / "cases"
WORDS = [
    *(f"{key}: " for key in sorted(VOCABULARY.keys)),
    *("- ", "\n  ", "\n    ", "\n      - ", "&a ", "*a", "<<: ", "|\n", ">\n", "---\n", "\\ud83d", "\xa0", "\u2028"),
    *(" if ", " else ", " and ", " or ", "not ", "==", "<=", "true", "2d6", "gold", "lit", "name", "{{", "**"),
    *("min(", "max(", "visits(a)", "visited(", "at(", "has(key)", "opened(", "dark()", "won()"),
]
VARIABLES = {"gold": {"start": 3, "min": -5, "max": 9}, "lit": True, "name": "Ada"}


def exercise(text: str) -> None:
    """Whatever the text, it gets findings that can be shown, or it can be played."""
    draft = read_draft("story.yaml", text)
    for finding in check_draft("story.yaml", draft, quick=True).findings:
        assert finding.message and finding.help, finding
        assert 0 <= finding.place.start <= len(finding.place.source.text), finding
        format_finding(finding)
    assert draft.model or draft.has_errors
    if draft.has_errors:
        return
    try:
        game = storyrunner.Game(draft.story())
    except storyrunner.StoryError:
        return
    for line in ("1", "2", "look", "1", "3", "1"):
        game.send(line)
    storyrunner.Game.restore(draft.story(), game.save())


def exercise_option(*options: dict) -> None:
    for option in options:
        states = {"a": {"items": ["key"], "options": [{"text": "Go", **option}]}}
        exercise(json.dumps({"vars": VARIABLES, "items": {"key": ""}, "states": states}))


def expression(data: bytes) -> None:
    written = data.decode("utf-8", "replace")
    exercise_option({"if": written}, {"set": {"gold": written}})


def text(data: bytes) -> None:
    written = data.decode("utf-8", "replace")
    exercise_option({"text": written, "set": {"name": written}})


def story(data: bytes) -> None:
    exercise(data.decode("utf-8", "replace"))


def main() -> None:
    targets = {"expression": expression, "text": text, "story": story}
    if len(sys.argv) < 2 or sys.argv[1] not in targets:
        sys.exit(__doc__)
    # Most of the time would otherwise go on stories that loop without end.
    interpreter.MAX_WITHOUT_WAITING = 500
    folder = Path(tempfile.mkdtemp(prefix="fuzz-"))
    (corpus := folder / "corpus").mkdir()
    for seed in CASES.glob("*/*.*") if sys.argv[1] == "story" else ():
        shutil.copy(seed, corpus / f"{seed.parent.name}-{seed.name}")
    entries = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS)
    (folder / "words").write_text("".join(f'"{entry}"\n' for entry in entries))
    inputs = [] if any(not argument.startswith("-") for argument in sys.argv[2:]) else [str(corpus)]
    options = [f"-dict={folder / 'words'}", "-timeout=60", "-max_len=2000", *sys.argv[2:], *inputs]
    atheris.Setup([sys.argv[0], *options], targets[sys.argv[1]])
    atheris.Fuzz()


if __name__ == "__main__":
    main()
