"""A session with no terminal, in a story that is edited."""

from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from storyrunner.runtime.playthrough import Playthrough
from storyrunner.runtime.saves import SaveError
from storyrunner.saves.store import SaveStore
from storyrunner.session.reloading import ReloadingSession
from storyrunner.story import program_of
from tests.helpers import story


def version(text, second="lane"):
    states = f"yard: {{text: {text}, options: [{second}]}}, {second}: {{text: Mud., options: [yard]}}"
    return program_of(story(f"title: Farm\nstates: {{{states}}}"))


@pytest.fixture
def session(tmp_path):
    front_end = SimpleNamespace(has_reader=True, warn=pytest.fail, thinking=nullcontext)
    program = version("Hens.")
    session = ReloadingSession(front_end, SaveStore(str(tmp_path / "farm.yaml"), program))
    session.take_on(Playthrough(program, 1))
    session.send("1 then save here")
    return session


def test_the_place_is_kept_and_undo_reaches_past_the_edit(session):
    assert session.reload(version("Geese."))
    assert session.play.turn.text == ["The story has been reloaded.", "Mud."]
    session.send("undo")
    # With no move left, the opening is played again, title and all.
    assert session.play.turn.text == ["Undone.", "Farm", "Geese."]
    session.send("load here")
    session.write_files()
    assert session.play.turn.state == "lane" and "here" in session.store.names()


def test_a_place_that_is_gone_keeps_the_old_version_until_the_next_move(session):
    with pytest.raises(SaveError, match="`lane`"):
        session.reload(version("Geese.", second="road"))
    session.send("1")
    old, reloaded, dropped, new = session.play.turn.text
    assert (old, reloaded, new) == ("Hens.", "The story has been reloaded.", "Geese.") and "`lane`" in dropped
