"""Sets of situations as binary decision diagrams."""
