"""Maps of a story.

`survey` turns the model into a `Chart`, `marks` adds findings and odds to it, and `views` cuts it down.
Each format is then written from the chart alone, so that all of them say the same.
"""
