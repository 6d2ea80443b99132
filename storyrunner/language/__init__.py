"""Expressions and text: their shape, how they are read, and what they mean."""
