"""Walkthroughs: scripted plays that test a story, record a game or lead to a finding."""
