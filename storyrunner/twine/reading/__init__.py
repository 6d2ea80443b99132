"""Twine files in, named passages out."""
