"""A naive second reading of the story format, for play, proof and odds to be held against.

Nothing here may import `storyrunner`: a shared mistake would pass every comparison.
"""
