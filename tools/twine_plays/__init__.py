"""Playing a Twine story in its own engine, and its import in storyrunner. See tools/compare_twine.py."""
