"""Bytes to YAML nodes that know where they were written."""
