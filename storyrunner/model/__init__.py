"""What the author wrote, read from nodes and checked against the format."""
