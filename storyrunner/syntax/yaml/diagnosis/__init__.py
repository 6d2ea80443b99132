"""Why a line cannot be read, in a writer's words, and the line as it should be."""
