"""Typed lines: a grammar that knows only words, and a dispatcher that turns what it reads into moves."""
