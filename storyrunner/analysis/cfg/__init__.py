"""The core as a control-flow graph, reduced to what can decide the story's course."""
