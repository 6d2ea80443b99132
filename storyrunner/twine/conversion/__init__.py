"""Trees of passages in, the states of a story out."""
