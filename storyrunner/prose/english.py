"""Naming things in good English."""

from storyrunner.core.program import Prop


def indefinite(prop: Prop) -> str:
    """`a gull`, `some rope`, `the cook`, `Ada`."""
    article = prop.article if prop.article is not None else "an" if prop.name[:1].lower() in "aeiou" else "a"
    return f"{article} {prop.name}".lstrip()


def definite(prop: Prop) -> str:
    return prop.name if prop.article == "" else f"the {prop.name}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
