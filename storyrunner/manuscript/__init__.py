"""A story as a piece of writing: its proofing copy, and its length."""
