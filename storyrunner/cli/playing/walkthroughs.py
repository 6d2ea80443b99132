"""`--replay` and `--record`."""

from storyrunner.cli import console
from storyrunner.cli.playing.loop import Loop
from storyrunner.findings.finding import StoryError
from storyrunner.story import Story, model_of
from storyrunner.support.files import is_one_of
from storyrunner.support.overwriting import check_output, is_replaceable
from storyrunner.support.problems import Problem
from storyrunner.walkthrough.mirror import MirroredReplay
from storyrunner.walkthrough.recorder import RESTART, Recorder
from storyrunner.walkthrough.replay import Replay
from storyrunner.walkthrough.script import Walkthrough
from storyrunner.walkthrough.writing import is_recording


def play_through(loop: Loop, story: Story, walk: Walkthrough) -> None:
    """If a step fails, the player takes over from there, and play ends with status 1."""
    language = loop.session.store.program.language
    replay = Replay(walk, story) if language == story.language else MirroredReplay(walk, story, language)
    session, has_begun = loop.session, False
    session.binds = False
    for step in replay:
        if not has_begun:
            has_begun = True
            session.take_on(replay.play)
            if session.recorder:
                session.recorder.begin(replay.play, step.luck)
        if step.line is not None:
            loop.page.retype(step.line)
        loop.page.show(replay.play, with_menu=False)
    if not has_begun:
        raise StoryError([replay.opening_fault] if replay.opening_fault else replay.failures)
    if replay.failures:
        console.err()
        console.report_findings(replay.failures)
        loop.status = 1
    loop.write_files()
    loop.page.hand_over(replay.play)


def open_recorder(path: str, story_path: str, story: Story, walk: Walkthrough | None, force: bool) -> Recorder:
    """`walk` is being replayed. Raises Problem or OSError if recording would lose something, or cannot be written."""
    if walk and walk.save:
        message = f"`{walk.path}` begins with a save, and a recording begins where the story does."
        raise Problem(message, "Leave out `--record`.")
    if walk and is_one_of(path, [walk.path]):
        _check_nothing_is_cut(path, walk, story)
    else:
        check_output(path, force, model_of(story).files, "a recording", is_recording, "play")
    return Recorder(path, story_path)


def _check_nothing_is_cut(path: str, walk: Walkthrough, story: Story) -> None:
    """A walkthrough can be replayed and recorded further in its own file, if all that it holds is written again."""
    replay = Replay(walk, story)
    idle = [step for step in replay if step.line and not (replay.play.taken or replay.play.turn.asking)]
    if replay.failures:
        console.report_findings(replay.failures)
        message = f"`{path}` is left as it is: recording over it would lose the steps from this one on."
        raise Problem(message, "Mend that step, or record to another name.", status=1)
    has_notes = "#" in walk.opening.place.source.text or any(step.expectations for step in (walk.opening, *walk.steps))
    loses_steps = any((step.line,) != RESTART for step in idle)
    if loses_steps or (has_notes and not is_replaceable(path, lambda content: is_recording(content, with_luck=True))):
        message = f"`{path}` is left as it is: it has comments, expectations or steps that recording would not keep."
        raise Problem(message, "Record to another name.")
