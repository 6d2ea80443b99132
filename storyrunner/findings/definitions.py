"""Other names for what is in `findings.rule`."""

from storyrunner.findings.rule import story_rules

RULES = story_rules()
