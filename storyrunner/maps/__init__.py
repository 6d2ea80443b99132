"""Maps of a story.

`diagram_builder` turns the link graph into a `Diagram`, `annotations` adds findings and odds to it, and `views` cuts
it down. Each of the `formats` is then written from the diagram alone, so that all of them say the same.
"""
