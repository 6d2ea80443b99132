"""Finding the older version of a story: a file, or the story as it is in a git revision."""

import os
import tempfile
from typing import NamedTuple

from storyrunner.core.program import Program
from storyrunner.findings.finding import Log, StoryError
from storyrunner.model.includes import WALKTHROUGH_SUFFIXES, included_files
from storyrunner.model.keys import VOCABULARY
from storyrunner.model.story import Model
from storyrunner.project.stories import STORY_SUFFIXES
from storyrunner.story import Draft, program_of, read_draft
from storyrunner.support.problems import Problem
from storyrunner.support.words import plural, printable
from storyrunner.syntax.decoding import read_source
from storyrunner.syntax.yaml.nodes import Mapping, Scalar, elements
from storyrunner.syntax.yaml.reader import Reader
from storyrunner.updates.revisions import Revision

_PAGE_SUFFIXES = (".html", ".htm", ".zip")


class Older(NamedTuple):
    name: str
    """As messages call it."""
    program: Program | None
    """None if the story is new since then."""


def is_page(old: str) -> bool:
    return old.lower().endswith(_PAGE_SUFFIXES)


def is_file_name(old: str) -> bool:
    """As against a revision, which may be followed by `:` and a path."""
    is_named_so = old.lower().endswith((*STORY_SUFFIXES, *_PAGE_SUFFIXES)) and ":" not in os.path.splitdrive(old)[1]
    return (os.path.exists(old) and not os.path.isdir(old)) or is_named_so


def find_older(old: str, story: str, model: Model | None) -> Older:
    """`story` is the path of the new version. Raises Problem or OSError."""
    if is_file_name(old):
        return Older(f"`{old}`", _compiled(read_draft(old), f"`{old}`"))
    name, _, named = (old, "", "") if old.startswith(":") else old.partition(":")
    if not (named or os.path.isfile(story)):
        raise Problem(f"The story has no file by which to find it in `{old}`.", f"Name one, as in `{old}:story.yaml`.")
    real = os.path.realpath(story)
    revision = Revision(name, os.path.dirname(real))
    path = revision.locate(named) if named else revision.prefix + os.path.basename(real)
    if path in revision.files:
        label = f"`{name}:{path}`"
        return Older(f"`{old}`", _compiled(_read(revision, path), label))
    if named:
        raise Problem(
            f"`{name}` has no file `{path}`.", "After the colon, give its path from the top of the repository."
        )
    if model and (moved := _moved(revision, model)):
        return Older(f"`{name}:{moved[0]}`", _compiled(moved[1], f"`{name}:{moved[0]}`"))
    return Older(f"`{old}`", None)


def _compiled(draft: Draft, name: str) -> Program:
    if errors := [finding for finding in draft.findings if finding.severity == "error"]:
        first = errors[0]
        where = f"{os.path.basename(first.file)}:{first.line}"
        message = f"The old story, {name}, does not load: it has {plural(len(errors), 'error')}."
        message += f" The first is at {where}: {first.message.splitlines()[0]}"
        raise Problem(printable(message), "Give `--against` a version that readers could play.")
    return program_of(draft.story())


def _read(revision: Revision, path: str) -> Draft:
    """Its files are copied to a temporary folder, so that it is read exactly as one on the disk is."""
    folder, name = os.path.split(path)
    with tempfile.TemporaryDirectory(prefix="storyrunner-") as copy:
        main = os.path.join(copy, name)
        revision.write({path: main})
        if patterns := _includes(main):
            # Empty files are enough to tell which ones it includes.
            others = revision.outline(folder, copy)
            wanted = (os.path.normpath(file) for file, _ in included_files(main, patterns, Log()))
            revision.write({others[file]: file for file in wanted if file in others})
        return read_draft(main)


def _includes(path: str) -> list[Scalar]:
    log = Log()
    try:
        source = read_source(path, log)
        root = Reader(log, VOCABULARY).read(source) if "include" in source.text else None
    except StoryError:
        return []
    entry = root.entries.get("include") if isinstance(root, Mapping) else None
    return [pattern for pattern in elements(entry and entry[1]) if isinstance(pattern, Scalar)]


def _moved(revision: Revision, model: Model) -> tuple[str, Draft] | None:
    """Of the stories that it may have been, the one that is most like it."""

    def has_left(path: str) -> bool:
        # The old name may lead to the story itself: as a link, or on a disk that takes no notice of capitals.
        file = os.path.join(revision.top, path)
        return not os.path.exists(file) or os.path.samefile(file, model.files[0])

    def likeness(found: tuple[str, Draft]) -> float:
        if (old := found[1].model) is None:
            return 0
        if old.id and model.id:
            return 9 * (old.id == model.id)
        if not has_left(found[0]):
            return 0
        ids = {id for state in model.states.values() for id in (state.id, *state.was)}
        is_namesake = os.path.basename(found[0]) == os.path.basename(model.files[0])
        is_titled_alike = bool(old.title) and old.title == model.title
        return len(ids & old.states.keys()) / len(old.states) + is_titled_alike + is_namesake / 4

    # A copy that keeps its id shares the saves of a story that is still in its place.
    namesakes = revision.mentioning(model.id) if model.id else set()
    paths = (path for path in filter(_may_be_a_story, revision.files) if path in namesakes or has_left(path))
    best = max(((path, _read(revision, path)) for path in paths), key=likeness, default=None)
    return best if best and likeness(best) >= 1 / 2 else None


def _may_be_a_story(path: str) -> bool:
    return path.endswith(STORY_SUFFIXES) and not path.endswith(WALKTHROUGH_SUFFIXES)
