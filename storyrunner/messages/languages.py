"""Languages' tags, as people type them."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel import Locale

ENGLISH = "en"
SHIPPED = (ENGLISH, "fr", "es", "de", "ja")
BY_MENU = ("ja",)
"""Their words are not set apart by spaces, so a world in them is played without typing."""
_TAG = re.compile(r"([a-z]{2,3})(?:-([a-z]{4}))?(?:-([a-z]{2}|[0-9]{3}))?(?:\.utf-?8)?")


def language_tag(written: str) -> str | None:
    """`FR`, `fr_CA`, `French` and `français` as BCP 47 spells them. None if CLDR has no such language."""
    words = " ".join(written.casefold().replace("_", "-").split())
    if (tag := _TAG.fullmatch(words)) and (tag[1] in SHIPPED or tag[1] in language_names().values()):
        return "-".join(filter(None, (tag[1], (tag[2] or "").title(), (tag[3] or "").upper())))
    return language_names().get(words) or _own_names().get(words)


@cache
def language_names() -> dict[str, str]:
    """The tag of each language, by its English name in lower case."""
    from babel import Locale

    names = Locale(ENGLISH).languages
    return {name.casefold(): tag.replace("_", "-") for tag, name in names.items()}


def _own_names() -> dict[str, str]:
    """Only the shipped languages are known by their own names, since each name costs the loading of a locale."""
    from anyascii import anyascii

    return {
        spelling: tag for tag in SHIPPED for name in [own_name(tag).casefold()] for spelling in (name, anyascii(name))
    }


@lru_cache(maxsize=64)
def babel_locale(language: str) -> Locale | None:
    from babel import Locale, UnknownLocaleError

    for tag in (language, language.partition("-")[0]):
        with suppress(UnknownLocaleError, ValueError):
            return Locale.parse(tag, sep="-")
    return None


def english_name(language: str) -> str:
    names = {tag: name for name, tag in language_names().items()}
    return (names.get(language) or names.get(language.partition("-")[0]) or language).title()


def own_name(language: str) -> str:
    """What its speakers call it, such as `français`."""
    locale = babel_locale(language)
    return (locale and locale.display_name) or language


def is_right_to_left(language: str) -> bool:
    locale = None if language.partition("-")[0] in SHIPPED else babel_locale(language)
    return bool(locale and locale.text_direction == "rtl")
