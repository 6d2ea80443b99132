"""Typed lines: a grammar that knows no world, and a dispatcher that turns what it reads into moves."""
