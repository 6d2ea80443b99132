"""From bytes to YAML nodes that know their place, and from strings to expressions and texts."""
