"""Translations: gettext files beside a story, which replace its words and cannot touch its logic."""
