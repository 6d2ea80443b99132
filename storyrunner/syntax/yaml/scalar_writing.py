"""Writing text as a YAML scalar."""

import re

# Text that every YAML reader takes as it stands, between braces too.
_PLAIN = re.compile(r"(\w|\.\.?/)[\w .'’!()/-]*(?<! )")
_NOT_TEXT = frozenset(("null", "true", "false", "yes", "no", "on", "off"))


def yaml_text(text: str) -> str:
    """A scalar on one line that reads back as exactly this text."""
    if _PLAIN.fullmatch(text) and text.lower() not in _NOT_TEXT and not text[0].isdigit():
        return text
    return f'"{"".join(map(_escaped, text))}"'


def _escaped(letter: str) -> str:
    if letter in '"\\':
        return f"\\{letter}"
    if letter.isprintable():
        return letter
    return f"\\u{ord(letter):04x}" if ord(letter) <= 0xFFFF else f"\\U{ord(letter):08x}"
