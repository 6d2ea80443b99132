"""Checking a story: what its text shows, what its links show, and what the proof shows."""
