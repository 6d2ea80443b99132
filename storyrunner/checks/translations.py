"""Checking the translations of a story that loads."""

from storyrunner.findings.finding import Finding, StoryError
from storyrunner.model.story import Model
from storyrunner.translation.lines import Original
from storyrunner.translation.opening import open_translation
from storyrunner.translation.progress import Progress


def check_translations(model: Model, files: dict[str, str]) -> tuple[list[Finding], list[Progress]]:
    """Raises OSError."""
    original, findings, progress = Original(model), list[Finding](), list[Progress]()
    for language, path in files.items():
        try:
            translation = open_translation(original, language, path)
        except StoryError as error:
            findings += error.findings
        else:
            findings += translation.findings
            progress.append(translation.progress)
    return findings, progress
