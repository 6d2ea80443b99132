"""Help for a writer at work: the language server, and renaming."""
