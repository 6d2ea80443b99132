import os
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from storyrunner.checks.context import Context
from storyrunner.findings.finding import Finding
from storyrunner.findings.rule import Rule
from storyrunner.support.files import names_in
from storyrunner.support.words import closest, code, nfc

_MOVE_IT = "Put the file in the story's folder, or in one below it, and name it from there, as in `pictures/map.png`."


def check(context: Context) -> Iterator[Finding]:
    model = context.model
    # A story that was given as text has no folder.
    folder = Path(model.files[0]).parent.resolve() if model.media and os.path.isfile(model.files[0]) else None
    for file, has_alt, state in dict.fromkeys(model.media):
        name = file.text.strip()
        if problem := _wrong_form(name) or (folder and _wrong_file(folder, name)):
            yield Finding(RULE.id, file, *problem, state)
        if not has_alt:
            message = f"{code(name)} has no `alt`, so a terminal or a screen reader has nothing to show for it."
            yield Finding(RULE.id, file, message, "Add `alt:` beside it, with what there is to see or hear.", state)


def _wrong_form(name: str) -> tuple[str, str] | None:
    """What would fail on some system, or once the folder is copied elsewhere."""
    if "://" in name or name.startswith("data:"):
        return f"{code(name)} is an address, not a file in the story's folder.", _MOVE_IT
    path = os.path.normpath(name.replace("\\", "/")).replace(os.sep, "/")
    if PureWindowsPath(name).anchor or path.partition("/")[0] in ("..", "~"):
        return f"{code(name)} leaves the story's folder.", _MOVE_IT
    if "\\" in name:
        return "Only Windows reads `\\` as a folder's end.", f"Write {code(path)}."
    return None


def _wrong_file(folder: Path, name: str) -> tuple[str, str] | None:
    """Each part is looked for as it is spelt, since some systems overlook capitals and others do not."""
    place, parts = folder, name.split("/")
    for number, part in enumerate(parts):
        known = {nfc(each): each for each in names_in(str(place))} | {each: each for each in ("", ".", "..")}
        if nfc(part) not in known:
            meant = closest(part, known) or next((each for each in known if Path(each).stem == Path(part).stem), None)
            help = f"Did you mean {code('/'.join([*parts[:number], meant, *parts[number + 1 :]]))}?" if meant else None
            return f"The story's folder has no file {code(name)}.", help or _MOVE_IT
        place = Path(os.path.realpath(place / known[nfc(part)]))
        if not place.is_relative_to(folder):
            return f"{code(name)} leaves the story's folder through a link.", _MOVE_IT
    return None if os.path.isfile(place) else (f"{code(name)} is not a file.", _MOVE_IT)


RULE = Rule(
    id="bad-media",
    severity="error",
    about="play",
    rank=145,
    summary="An `image` or a `sound` has no `alt`, or its file is missing or outside the story's folder.",
    advice="Keep the file in the folder of the story's main file, or in one below it, and name it from there, with `/` "
    "and the same capitals. A link must stay inside too. Give it an `alt`, which a terminal shows in its place.",
    example="""
        states:
          hall:
            text: {image: ../map.png, alt: A map of the marsh.}
            ending: win
        """,
    check=check,
)
