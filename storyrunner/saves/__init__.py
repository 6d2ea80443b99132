"""Saves on disk: where a story keeps them, their names, and the autosave. `runtime` says what is in one."""
