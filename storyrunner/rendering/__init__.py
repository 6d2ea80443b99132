"""What the reader is shown: paragraphs, menus and descriptions of the world. Nothing here changes a game."""
