"""A story with all that goes with it, ready to be written as a page or a zip."""

from collections.abc import Iterator
from urllib.parse import quote

from storyrunner.findings.finding import StoryError
from storyrunner.publish.media import SOUNDS, check_size, story_media
from storyrunner.publish.output import as_html, as_zip
from storyrunner.publish.page import page
from storyrunner.publish.style import Style
from storyrunner.story import Story, model_of


class Publication:
    """Making one is quick, and refuses media that are too large. `content` reads them, and may add `warnings`."""

    def __init__(self, story: Story, zipped: bool = False, style: str | None = None) -> None:
        self._story, self._zipped = story, zipped
        self._style = None if style is None else Style(style)
        named, self.findings = story_media(model_of(story))
        self._files = {name: file for name, file in named.items() if file}
        check_size([*(self._style.files if self._style else ()), *(() if zipped else self._files.values())], False)
        check_size(set(self._files.values()), zipped=True)
        self.warnings = [f"`{name}` is left out, and the page shows its `alt`." for name in named if not named[name]]
        self.warnings += self._style.warnings if self._style else ()

    def content(self) -> bytes:
        files = self._files
        addresses = {name: quote(file.name) if self._zipped else file.data_url() for name, file in files.items()}
        has_sound = any(file.suffix in SOUNDS for file in files.values())
        document = page(
            self._story, self._translations(), addresses, has_sound, self._style.css() if self._style else ""
        )
        return as_zip(document, files.values()) if self._zipped else as_html(document)

    def _translations(self) -> Iterator[Story]:
        for language in self._story.translations:
            try:
                yield self._story.translated(language)
            except StoryError:
                self.warnings.append(f"The translation `{language}` cannot be read, and is left out.")
