"""Lowering what the author wrote to the core."""
