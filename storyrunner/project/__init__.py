"""A writer's files: finding stories and walkthroughs, the bundled ones, and starting a new one."""
