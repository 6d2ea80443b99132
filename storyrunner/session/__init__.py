"""A game with all that goes on around it, for any front end: saving, hints, recording and reloading."""
