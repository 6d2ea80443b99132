"""How likely each ending is, for a reader who picks at random and for the best play. Start reading at `method`."""
