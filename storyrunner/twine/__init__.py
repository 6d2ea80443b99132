"""Importing stories from Twine. A passage is read, parsed, converted and written, each in its own package."""
