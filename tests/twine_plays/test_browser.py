"""Recording plays in Chromium. STORYRUNNER_TWINE_ENGINES names a folder of the real engines."""

import json
import os
import shutil
import socket
from contextlib import ExitStack
from pathlib import Path

import pytest

from storyrunner.twine.reading.story_files import read_story, read_text
from tests.twine_plays.recorded import HERE, recorded

pytest.importorskip("playwright")
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")

from tools.twine_plays.browser import Engines  # noqa: E402

ENGINES = os.environ.get("STORYRUNNER_TWINE_ENGINES")
STAND_IN = """<html><head></head><body>{{STORY_DATA}}<div id="passages"><p class="passage"><a>Call</a></p></div><script>
window.SugarCube = { State: { passage: "Start", variables: {} } };
document.querySelector("a").onclick = () => eval(document.querySelector("#twine-user-script").textContent);
</script></body></html>"""


def test_a_story_reaches_no_server_and_its_timers_take_no_time(tmp_path):
    (tmp_path / "sugarcube").mkdir()
    (tmp_path / "sugarcube" / "format.js").write_text(f"window.storyFormat({json.dumps({'source': STAND_IN})})")
    with socket.create_server(("127.0.0.1", 0)) as server, ExitStack() as stack:
        place = f"//127.0.0.1:{server.getsockname()[1]}/"
        script = f"""
            setTimeout(() => (SugarCube.State.variables.rang = true), 50_000);
            fetch("http:{place}").catch(() => null);
            new Image().src = "http:{place}";
            new WebSocket("wss:{place}");"""
        story = read_text(f':: StoryData\n{{"format": "SugarCube"}}\n:: Start\n:: Code [script]{script}')
        plays = Engines(tmp_path, stack).record(story, 2, 2)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert [play[0].variables for play in plays] == [{}, {}]
    assert {"rang": True} in [play[-1].variables for play in plays]


@pytest.mark.skipif(not ENGINES, reason="needs the engines")
@pytest.mark.parametrize("name", ["ferry.twee", "cases/harlowe-unset-is-not-false.twee"])
def test_the_engines_play_as_was_recorded(name):
    plays = recorded(HERE / name)
    with ExitStack() as stack:
        assert Engines(Path(ENGINES), stack).record(read_story([HERE / name]), len(plays), 6) == plays
