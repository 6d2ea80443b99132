"""`storyrunner play`."""

import click

from storyrunner.cli import console
from storyrunner.cli.options import complete_story, force_option, language_option
from storyrunner.cli.playing import opening
from storyrunner.cli.playing.display import BookPage, JsonPage, Page
from storyrunner.cli.playing.keyboard import Keyboard
from storyrunner.cli.playing.loop import Loop
from storyrunner.project.file_kinds import has_walkthrough_name
from storyrunner.project.stories import bundled_stories, find_story
from storyrunner.saves.store import SaveStore
from storyrunner.session.session import Session
from storyrunner.story import Story, model_of, program_of, read_draft, translation_of, warnings_of
from storyrunner.support.files import for_shell
from storyrunner.support.problems import Problem
from storyrunner.support.words import plural, printable

_FILE = click.Path(readable=False)


@click.command(short_help="Read a story.")
@click.argument("story", required=False, shell_complete=complete_story)
@click.option("--seed", type=int, metavar="N", help="Fix the luck: the same moves then always give the same story.")
@click.option("--load", type=_FILE, metavar="SAVE", help="Go on from a save, by its name or its path.")
@click.option("--replay", type=_FILE, metavar="WALK", help="Play a walkthrough, then hand over to you.")
@click.option("--record", type=_FILE, metavar="WALK", help="Write your moves as a walkthrough.")
@force_option("WALK")
@language_option("Read it in one of its translations, such as es.")
@click.option("--watch", is_flag=True, help="Reload the story whenever it is saved, and keep your place.")
@click.option("--plain", is_flag=True, help="Words alone, for a screen reader or a pipe.")
@click.option("--json", "as_json", is_flag=True, help="Print each turn as one line of JSON, and keep no autosave.")
def command(
    story: str | None,
    seed: int | None,
    load: str | None,
    replay: str | None,
    record: str | None,
    force: bool,
    language: str | None,
    watch: bool,
    plain: bool,
    as_json: bool,
) -> int:
    """Read a story. STORY is a file, or the name of a bundled story; with none, you are offered those.

    Type an option's number, its label, or a command. You can also type undo, save [NAME], load [NAME], restart,
    look, hint, help and quit. The game is saved after every move, and offered again next time.
    """
    _check_usage(seed, load, replay, record)
    page: Page = JsonPage() if as_json else BookPage(plain)
    keyboard = Keyboard(page)
    walk, path = None, None if story is None else find_story(story)
    if replay is not None:
        from storyrunner.walkthrough.reading import locate_story, read_walkthrough

        walk = read_walkthrough(replay)
        console.report_findings(walk.warnings)
        path = path or locate_story(walk, bundled_stories())
    if path is None:
        from storyrunner.cli.playing.story_picker import choose_story

        if not isinstance(page, BookPage):
            raise click.UsageError("--json needs a STORY.")
        if (path := choose_story(page, keyboard)) is None:
            return 0
    loaded = _load(path)
    shown = _translated(loaded, path, language) if language else loaded
    if record is not None and shown is not loaded:
        raise click.UsageError("A walkthrough is written in the original, so --record cannot go with --language.")
    store, recorder = SaveStore(path, program_of(shown)), None
    if record is not None:
        from storyrunner.cli.playing.walkthroughs import open_recorder

        recorder = open_recorder(record, path, loaded, walk, force)
    if watch:
        from storyrunner.cli.playing.watching import WatchingLoop
        from storyrunner.session.reloading import ReloadingSession
        from storyrunner.session.watcher import Watcher

        watcher = Watcher(path, model_of(loaded).files, language)
        loop: Loop = WatchingLoop(page, keyboard, ReloadingSession(page, store, recorder), watcher)
    else:
        loop = Loop(page, keyboard, Session(page, store, recorder))
    if walk:
        from storyrunner.cli.playing.walkthroughs import play_through

        play_through(loop, loaded, walk)
    elif load is not None:
        opening.from_save(loop, seed, load)
    elif not opening.afresh(loop, seed):
        return 0
    return loop.run()


def _check_usage(seed: int | None, load: str | None, replay: str | None, record: str | None) -> None:
    if load is not None and (replay is not None or record is not None):
        other = "--record" if replay is None else "--replay"
        raise click.UsageError(f"A walkthrough begins where the story does, so {other} cannot go with --load.")
    if seed is not None and replay is not None:
        raise click.UsageError("A walkthrough has its own seed, so --seed cannot go with --replay.")


def _load(path: str) -> Story:
    draft = read_draft(path)
    if draft.has_errors and has_walkthrough_name(path):
        help = f"To play it, type `storyrunner play --replay {for_shell(path)}`."
        raise Problem(f"`{path}` is a walkthrough, not a story.", help, status=1)
    story = draft.story()
    if draft.findings:
        warnings = plural(len(draft.findings), "warning")
        console.err(printable(f"This story has {warnings}: see `storyrunner check {for_shell(path)}`."))
    return story


def _translated(story: Story, path: str, language: str) -> Story:
    translated = translation_of(story, language)
    if translated is not story and (findings := warnings_of(translated)):
        problems = plural(len(findings), "problem")
        console.err(printable(f"This translation has {problems}: see `storyrunner check {for_shell(path)}`."))
    return translated
