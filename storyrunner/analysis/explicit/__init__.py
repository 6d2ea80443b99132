"""Running a control-flow graph on concrete values: explicit-state search and random simulation."""
