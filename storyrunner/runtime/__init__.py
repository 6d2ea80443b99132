"""Playing a compiled story: its machine, luck, undo and saves."""
