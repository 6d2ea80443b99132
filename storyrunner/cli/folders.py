from storyrunner.project.search import StorySearch as StorySearch
from storyrunner.project.search import Target as Target
