"""A story as a web page. `edition` is what the runtime plays, and `page` is what the reader sees around it."""
