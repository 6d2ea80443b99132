"""Playing a story in the real Harlowe or SugarCube, in Chromium."""

import json
import re
import shutil
from contextlib import ExitStack
from functools import cached_property
from html import escape
from itertools import pairwise
from pathlib import Path

from playwright.sync_api import Browser, Error, Page, Route, sync_playwright

from storyrunner.twine.passages import TwineStory
from tools.twine_plays.steps import Play, Step

_ADDRESS = "https://story.invalid/"
_SCRIPTS = [Path(__file__).parent / "web" / name for name in ("clock.js", "engines.js", "reader.js")]
# A story is a stranger's code. Its requests are refused, and besides it may connect to nothing and look up no name.
_POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; form-action 'none'"
_SWITCHES = ["--host-resolver-rules=MAP * ~NOTFOUND", "--disable-gpu"]
_COMPARED = re.compile(r"""(?:\b(?:is|eq|contains)|==)\s*(?:"([^"\n]{0,30})"|'([^'\n]{0,30})'|(\d{1,6}))""")
_SECONDS = 120


class NotPlayed(Exception):
    pass


class Engines:
    """Chromium is started when it is first needed, and stopped when `stack` closes."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self._folder, self._stack, self._html = folder, stack, ""

    @cached_property
    def _browser(self) -> Browser:
        playwright = self._stack.enter_context(sync_playwright())
        return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_SWITCHES)

    @cached_property
    def _page(self) -> Page:
        context = self._browser.new_context(service_workers="block", accept_downloads=False, offline=True)
        context.route("**/*", self._answer)
        context.add_init_script("delete window.RTCPeerConnection; delete window.webkitRTCPeerConnection")
        return context.new_page()

    def _answer(self, route: Route) -> None:
        if route.request.url == _ADDRESS:
            route.fulfill(body=self._html, content_type="text/html", headers={"Content-Security-Policy": _POLICY})
        else:
            route.abort()

    def record(self, story: TwineStory, count: int, clicks: int) -> list[Play]:
        """Raises NotPlayed."""
        engine = "sugarcube" if story.format.lower().startswith("sugar") else "harlowe"
        head, tag, rest = _published(_template(self._folder, engine), story, engine).partition("<head>")
        reader = "".join(path.read_text("utf-8") for path in _SCRIPTS)
        plays: list[Play] = []
        for seed in range(count):
            tried = [f"{before.passage}\n{step.click}" for play in plays for before, step in pairwise(play)]
            plan = {"engine": engine, "seed": seed, "clicks": clicks, "answers": _answers(story), "tried": tried}
            literal = json.dumps(plan).replace("<", "\\u003c")
            self._html = f"{head}{tag}<script>(() => {{{reader}playOnLoad({literal})}})()</script>{rest}"
            plays.append(self._play())
        return plays

    def _play(self) -> Play:
        page = self._page
        try:
            with page.expect_console_message(lambda m: m.text.startswith("played "), timeout=_SECONDS * 1000) as sent:
                page.goto(_ADDRESS, wait_until="commit")
        except Error as error:
            page.context.close()
            del self._page
            raise NotPlayed(error.message) from None
        steps = json.loads(sent.value.text.removeprefix("played "))
        if isinstance(steps, str):
            raise NotPlayed(steps)
        if not steps[0]["passage"]:
            raise NotPlayed(f"The engine never showed a passage. {' '.join(steps[0]['errors'])}")
        return [Step(**step) for step in steps]


def _template(engines: Path, engine: str) -> str:
    found = sorted(path for path in engines.glob("*/format.js") if path.parent.name.lower().startswith(engine))
    if not found:
        raise NotPlayed(f"There is no {engines / engine}*/format.js.")
    source = found[-1].read_text("utf-8").partition('"source":')[2]
    return str(json.JSONDecoder().raw_decode(source.lstrip())[0])


def _published(template: str, story: TwineStory, engine: str) -> str:
    """The page that Twine would publish."""
    code = {tag: "\n".join(p.text for p in story.passages if tag in p.tags) for tag in ("script", "stylesheet")}
    passages = [p for p in story.passages if code.keys().isdisjoint(p.tags)]
    start = next((number for number, p in enumerate(passages, 1) if p.name == (story.start or "Start")), 1)
    title = escape(" ".join(story.title.split()) or "Untitled")
    data = [
        f'<tw-storydata name="{title}" startnode="{start}" ifid="0" hidden>',
        '<style role="stylesheet" id="twine-user-stylesheet" type="text/twine-css">',
        f"{code['stylesheet']}\ntw-icon, .link-disabled {{ display: none }}</style>",
        # Harlowe shows its state only to a story's scripts.
        '<script role="script" type="text/twine-javascript">window.harloweState = State</script>'
        * (engine == "harlowe"),
        f'<script role="script" id="twine-user-script" type="text/twine-javascript">{code["script"]}</script>',
        *(
            f'<tw-passagedata pid="{number}" name="{escape(p.name)}" tags="{escape(" ".join(p.tags))}">'
            f"{escape(p.text)}</tw-passagedata>"
            for number, p in enumerate(passages, 1)
        ),
        "</tw-storydata>",
    ]
    return template.replace("{{STORY_NAME}}", title).replace("{{STORY_DATA}}", "".join(data))


def _answers(story: TwineStory) -> list[str]:
    """What the story compares its values with, so that some typed answers are right, and two that are not."""
    compared = {"".join(found) for passage in story.passages for found in _COMPARED.findall(passage.text)}
    return [*sorted(compared), *["Quillon", "7"] * (1 + len(compared) // 4)]
