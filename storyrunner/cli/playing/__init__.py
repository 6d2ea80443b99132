"""The parts of `storyrunner play`."""
