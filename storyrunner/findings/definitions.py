"""Other names for what is in `findings.rule`."""

from storyrunner.findings.finding import STRAY_RETURN
from storyrunner.findings.rule import all_rules, story_rules

__all__ = ["PLAY_RULES", "RULES", "STRAY_RETURN", "WALKTHROUGH"]

RULES = story_rules()
PLAY_RULES = frozenset(id for id, rule in RULES.items() if rule.about == "play")
WALKTHROUGH = all_rules()["walkthrough"]
