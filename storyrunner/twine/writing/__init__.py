"""Converted passages in, YAML as a person would write it out."""
