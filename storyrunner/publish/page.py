"""The reader's page: one document that holds the story as data, the runtime, and the scripts in web/page."""

import base64
import hashlib
import html
import json
import textwrap
import zlib
from collections.abc import Iterable, Mapping
from importlib.resources import files
from string import Template

from storyrunner.core.program import Program
from storyrunner.findings.finding import StoryError
from storyrunner.messages import capital
from storyrunner.messages.languages import is_right_to_left, own_name
from storyrunner.publish.edition import editions
from storyrunner.publish.stored_core import packed
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.runtime.saves import file_name
from storyrunner.story import Story, model_of, program_of
from storyrunner.support.words import printable

_MESSAGES = (
    "page game.byline game.nothing_to_undo menu.health_name save.too_large session.saved_as session.undone".split()
)
# A browser inflates faster than it reads HTML, but only in the background. A small story is there as the page loads.
_DEFLATED_FROM = 300_000
_SAMPLED_STATES = 32
_DESCRIPTION_LENGTH = 200


def page(story: Story, translations: Iterable[Story], media: Mapping[str, str], has_sound: bool, style: str) -> str:
    """`media` gives the address of each file that the story names: a `data:` URL, or a path beside the page."""
    program, script, own_style = program_of(story), page_script(), page_style()
    stories = [story, *translations]
    data = _json(editions(stories, _MESSAGES)).encode("utf-8", "replace")
    title, languages = _line(program.title or "") or file_name(program), [each.language for each in stories]
    about = {
        "edition": zlib.crc32(data),
        "name": title,
        "sample": _sample(program),
        "media": [*media.items()],
        "isDeflated": len(data) > _DEFLATED_FROM,
        "hasSound": has_sound,
        "rightToLeft": [*filter(is_right_to_left, languages)],
    }
    is_beside = any(not address.startswith("data:") for address in media.values())
    sources = "data: 'self'" if is_beside else "data:"
    description, author = _description(story), _line(program.author or "")
    tags = [
        ("name", "author", author),
        ("name", "description", description),
        ("property", "og:type", "website"),
        ("property", "og:title", title),
        ("property", "og:description", description),
        ("name", "twitter:card", "summary"),
    ]
    return Template(_asset("page/page.html")).substitute(
        language=html.escape(program.language),
        direction="rtl" if is_right_to_left(program.language) else "ltr",
        needs_script=html.escape(str(program.catalogue.page_entries["page.needs_script"])),
        languages="".join(map(_language_option, languages)) if languages[1:] else "",
        policy=f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(own_style + style)}; "
        f"img-src {sources}; media-src {sources}; font-src data:; base-uri 'none'; form-action 'none'",
        title=html.escape(title),
        previews="\n".join(f'<meta {key}="{name}" content="{html.escape(text)}">' for key, name, text in tags if text),
        style=own_style + style,
        # With no `<` in it, no story can end the element that holds it.
        about=_json(about).replace("<", "\\u003c"),
        # This hides nothing from one who looks for it, but spares the rest a password seen by chance.
        editions=base64.b64encode(zlib.compress(data) if about["isDeflated"] else data).decode(),
        script=script,
        core=packed(program),
    )


def runtime_script() -> str:
    """It defines `storyrunner`. tools/build_page.py makes all that is in web/built."""
    return _asset("built/runtime.js")


def page_script() -> str:
    return runtime_script() + _asset("built/page.js")


def page_style() -> str:
    return _asset("built/page.css")


def _asset(name: str) -> str:
    return files("storyrunner.publish").joinpath(f"web/{name}").read_text(encoding="utf-8")


def _json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _line(text: str) -> str:
    return " ".join(printable(text).split())


def _language_option(language: str) -> str:
    tag = html.escape(language)
    return f'<option value="{tag}" lang="{tag}">{html.escape(capital(own_name(language)))}</option>'


def _sample(program: Program) -> list[int]:
    """The least checksums of the states' texts. Most of them outlast an edit, wherever it adds or removes states."""
    return sorted({state.digest for state in program.states if state.written and state.text})[:_SAMPLED_STATES]


def _description(story: Story) -> str:
    """If the writer gives none, it is how the story opens, which spoils nothing."""
    if description := model_of(story).description:
        return _line(description)
    try:
        opening = Playthrough(program_of(story), seed=0).paragraphs
    except StoryError:
        return ""
    words = _line(" ".join(each.text for each in opening if each.kind == "prose" and not each.media))
    if len(words) <= _DESCRIPTION_LENGTH:
        return words
    return textwrap.wrap(words[: 2 * _DESCRIPTION_LENGTH], _DESCRIPTION_LENGTH - 1)[0] + "…"
