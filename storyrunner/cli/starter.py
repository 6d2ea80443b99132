from storyrunner.project.starter import STORY as STORY
