"""What the reader is shown: passages, menus and descriptions of the world. Nothing here changes a game."""
