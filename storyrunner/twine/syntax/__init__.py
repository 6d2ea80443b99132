"""The text of a passage in, a tree out that is the same for every story format."""
