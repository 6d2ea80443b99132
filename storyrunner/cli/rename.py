"""`storyrunner rename`."""

import os
from typing import get_args

import click

from storyrunner.cli import console
from storyrunner.cli.options import complete_story
from storyrunner.editor.index import Index, Kind, Symbol
from storyrunner.editor.renaming import plan_rename
from storyrunner.editor.rewriting import rewrite
from storyrunner.findings.text_format import inert
from storyrunner.project.search import StorySearch
from storyrunner.project.stories import STORY_SUFFIXES, find_story
from storyrunner.support.problems import Problem
from storyrunner.support.words import closest, code, did_you_mean, nfc, series


@click.command(short_help="Rename a state, thing, event or variable.")
@click.argument("story", shell_complete=complete_story)
@click.argument("old")
@click.argument("new")
@click.option("--kind", type=click.Choice(get_args(Kind)), help="Which is meant, if OLD names more than one.")
def command(story: str, old: str, new: str, kind: Kind | None) -> None:
    """Rename a state, thing, event or variable in all of a story's files, walkthroughs and translations.

    It adds the `was` that old saves need. Comments, quotes and layout stay as they are, and so does the
    play. Either every file is written, or none.
    """
    index = Index(_main_file(story))
    index.draft.story()
    symbol = _symbol(index, nfc(old), kind)
    plan = plan_rename(index, symbol, new, os.curdir)
    rewrite(plan.files)
    files = [edits[0].place.source.name for edits in plan.files.values()]
    console.out(inert(f"Renamed the {symbol.kind} {code(old)} to {code(new)}, in:"))
    for file in files:
        console.out(inert(f"  - {_near(file)}"))
    for note in plan.notes:
        console.out(inert(f"note: {note}"))


def _near(file: str) -> str:
    return file.removeprefix(os.path.join(os.getcwd(), "")).removeprefix(os.curdir + os.sep)


def _main_file(name: str) -> str:
    if (path := find_story(name)) not in (name + suffix for suffix in ("", *STORY_SUFFIXES)):
        raise Problem(f"`{name}` is a bundled story.", "Copy it, and name the copy's file.")
    targets = StorySearch([path]).targets
    return targets[0].path if targets else path


def _symbol(index: Index, name: str, kind: Kind | None) -> Symbol:
    known = [symbol for symbol in index.definitions if kind in (None, symbol.kind)]
    found = [symbol for symbol in known if symbol.name == name]
    if not found:
        meant = closest(name, (symbol.name for symbol in known))
        help = did_you_mean(name, meant) if meant else "Give its id as the story defines it. Capitals count."
        raise Problem(f"The story has no {kind or series(get_args(Kind), 'or')} {code(name)}.", help, 1)
    if len(found) > 1:
        each = series([f"the {symbol.kind} at {index.definitions[symbol]}" for symbol in found])
        help = f"Say which, with {series([f'`--kind {symbol.kind}`' for symbol in found], 'or')}."
        raise Problem(f"{code(name)} names {each}.", help)
    return found[0]
