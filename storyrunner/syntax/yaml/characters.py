"""Characters that the parsers cannot be given as they stand. Every change here keeps the text's length."""

import re

from storyrunner.findings.finding import Log
from storyrunner.support.places import Place, Source

_NOT_LINE_ENDS = "\x85\u2028\u2029\ufeff"
_HIDDEN = "?:\\" + _NOT_LINE_ENDS
# Unicode sets these aside for a program's own use, so no story has them.
_STAND_INS = "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4\ufdd5\ufdd6"
_HIDE = str.maketrans(_HIDDEN, _STAND_INS)
_SHOW = str.maketrans(_STAND_INS, _HIDDEN)

_ODD = "\xa0\u2000-\u200a\u202f\u205f\u3000"
_FORBIDDEN = "\x00-\x08\x0b-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufdd0-\ufdd6\ufffe\uffff"
_UNUSUAL = f"[{_FORBIDDEN}{_ODD}{_NOT_LINE_ENDS}]"
_REFUSED = re.compile(
    r"\?(?:(?<=[^\s\[{,]\?)|(?=[^\s\]},]))|:(?<=\w:)(?=[\w/])|\\\\|\\(?=u[dD][89a-fA-F][0-9a-fA-F]{2})"
)
_ORDINARY_ASCII = bytes([9, 10, *range(32, 127)])
_NAMES = {"\x0b": "a word processor's line break", "\x0c": "a page break", "\x1b": "a terminal's escape code"}


def is_ordinary(text: str) -> bool:
    """Whether the text can go to the C parser as it is, and unwatched."""
    if "#" in text and re.search(r"#(?<=[\"'\]},|>+-]#)", text):
        return False
    if "?" in text and re.search(r"\?(?<=[{, ]\?)\w", text):
        return False
    if "\\" in text and re.search(r"\\u[dD][89a-fA-F]", text):
        return False
    if text.isascii():
        return not text.encode().translate(None, _ORDINARY_ASCII)
    return not re.search(_UNUSUAL, text)


def clean_lines(source: Source, log: Log) -> list[str]:
    """The lines that the parsers should read. Control characters are reported, once for each kind."""
    seen: set[str] = set()

    def report(match: re.Match[str]) -> str:
        character, place = match[0][0], Place(source, match.start(), match.start() + 1)
        if character not in seen:
            seen.add(character)
            name = _NAMES.get(character, "a control character")
            message = f"There is an invisible character here: {name}, U+{ord(character):04X}."
            log.add("syntax", place, message, "Delete it wherever it stands, or type the line afresh.")
        # An escape code is followed by `[`, which must not come to start the text.
        return ("\ufffd" if character == "\x1b" else " ") * len(match[0])

    text = re.sub(f"([{_FORBIDDEN}])\\1*+", report, source.text)
    # The parsers end a line at these, as YAML once did. Editors and today's YAML do not.
    lines = re.sub(f"[{_NOT_LINE_ENDS}]", _hide, text).split("\n")
    return _with_plain_spaces(lines) if re.search(f"[{_ODD}]", text) else lines


def _with_plain_spaces(lines: list[str]) -> list[str]:
    """Text pasted from a web page has non-breaking spaces for its layout. Those inside prose are kept."""
    gap = f"[ {_ODD}]"
    layout = re.compile(rf"""({gap}*+(?:-{gap}++)*+)((?:"[^"]*"|[^:"]*+):(?:{gap}++|$))?""")
    odd, odd_in_brackets = re.compile(f"[{_ODD}]"), re.compile(rf"(?<=[:,\[{{])[{_ODD}]|[{_ODD}](?=[\]}}])")
    prose_after = None
    for number, line in enumerate(lines):
        if prose_after is not None and (not line.strip(" ") or len(line) - len(line.lstrip(" ")) > prose_after):
            lines[number] = line.rstrip().ljust(len(line))
            continue
        match = layout.match(line)
        assert match
        lead, key, value = match[1], match[2] or "", line[match.end() :]
        if value.startswith(("[", "{")):
            value = odd_in_brackets.sub(" ", value)
        words, value = key.rstrip(), value.rstrip()
        lines[number] = (odd.sub(" ", lead) + words.ljust(len(key)) + value).ljust(len(line))
        if prose_after is None or len(lead) - len(lead.lstrip()) <= prose_after:
            has_prose = value and value[0] not in "#&[{" and (key or "-" in lead)
            prose_after = (len(lead) if key else lead.rindex("-")) if has_prose else None
    return lines


def roughly_for_c(text: str) -> str:
    """The text as the C parser can read it, if only its shape matters."""
    return hide_from_c(re.sub(_UNUSUAL, " ", text))


def hide_from_c(text: str) -> str:
    """The C parser refuses `{text: Who?}`, `{text: 12:30}` and JSON's surrogate pairs, so their marks are hidden."""
    return _REFUSED.sub(lambda match: match[0] if len(match[0]) > 1 else _hide(match), text)


def _hide(match: re.Match[str]) -> str:
    return match[0].translate(_HIDE)


def reveal(text: str, style: str | None = None) -> str:
    """A scalar with its hidden characters put back, and JSON's surrogate pairs joined."""
    if text.isascii():
        return text
    if style == '"':
        text = re.sub(f"{_STAND_INS[2]}u([0-9a-fA-F]{{4}})", lambda match: chr(int(match[1], 16)), text)
    return text.translate(_SHOW).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
