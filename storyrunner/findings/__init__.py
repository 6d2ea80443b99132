"""The rules, the findings that cite them, and the ways of writing findings out."""
