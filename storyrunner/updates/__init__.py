"""Proving that an update strands no saved game. docs/updating.md gives the meaning and the method."""
