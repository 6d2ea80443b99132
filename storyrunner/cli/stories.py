# ruff: noqa: I001
from storyrunner.project.stories import STORY_SUFFIXES as STORY_SUFFIXES
from storyrunner.project.stories import bundled_stories as bundled_stories
from storyrunner.project.stories import find_story as find_story
from storyrunner.cli.options import complete_story as complete_story
