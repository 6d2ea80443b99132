"""Numbers and chances as people write them elsewhere, and how a story writes them."""

import re
import unicodedata
from fractions import Fraction

_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}(?:([,.'’_ ])(?:[0-9]{2}\1)*[0-9]{3}(?:\1[0-9]{3})*)|[-+]?[0-9]+[.,]0{1,2}")
_POWER = re.compile(r"([0-9]{1,9})[eE]([0-9])")
_RATIO = re.compile(r"(\d{1,9})\s*(in|out of|of|[-–:/]|to)\s*(\d{1,9})")
_PERCENT = re.compile(r"%?\s*(\d{1,3})(?:[.,](\d{1,9}))?\s*(?:[%％]|per ?cent)?")
_WORDS = {"half": "50", "even": "50", "fifty-fifty": "50", "always": "100", "true": "100", "never": "0", "false": "0"}


def whole_meant(written: str) -> str | None:
    """Plain digits for `1,000`, `1 000`, `−5`, `1e3` and the like."""
    text = re.sub(r"^[-−–]\s*", "-", unicodedata.normalize("NFKC", written[:100]))
    if power := _POWER.fullmatch(text):
        return power[1] + "0" * int(power[2])
    if grouped := _GROUPED.fullmatch(text):
        return text.replace(grouped[1], "") if grouped[1] else re.split("[.,]", text)[0]
    return str(int(text)) if text != written and re.fullmatch(r"[-+]?\d+", text) else None


def split_meant(written: str) -> str | None:
    """The percent for `50/50` or `30:70`, which share a hundred between two outcomes."""
    ratio = _RATIO.fullmatch(written)
    return ratio[1] if ratio and len(ratio[2]) == 1 and int(ratio[1]) + int(ratio[3]) == 100 and int(ratio[1]) else None


def chance_meant(written: str) -> str | None:
    text = written.lower()
    if split := split_meant(text):
        return split
    if (ratio := _RATIO.fullmatch(text)) and ratio[2] in ("in", "out of", "of", ":"):
        return f"{ratio[1]}/{ratio[3]}" if 0 < int(ratio[1]) < int(ratio[3]) else None
    if percent := _PERCENT.fullmatch(text):
        number = ".".join(filter(None, percent.groups()))
        return f"{number}%" if Fraction(number) <= 100 else None
    return _WORDS.get(text)


def dice_meant(written: str) -> str | None:
    """The roll for a range such as `5-10`, which would be a subtraction."""
    span = re.fullmatch(r"(-?)([0-9]{1,6})-([0-9]{1,6})", written)
    if not span or not 0 < int(span[3]) - int(span[2]) < 1000:
        return None
    below = int(span[2]) - 1
    roll = f"d{int(span[3]) - below}" + (f" {'-' if below < 0 else '+'} {abs(below)}" if below else "")
    return f"-({roll})" if span[1] else roll
