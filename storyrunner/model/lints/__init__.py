"""Slips that leave good YAML with another meaning."""
