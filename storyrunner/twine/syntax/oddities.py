"""Markup that Twine does not read as it was meant. The import does, and so may take another course."""

import re

from storyrunner.twine.passages import SHOWN_AGAIN, STOPS, Origin, Passage

_MISREADS = "Twine does not read this as it was meant, but the import does: "
_TEST = r"""<<(?:if|elseif|set)\s(?:[^<>"']|"[^"]{0,300}+"){0,300}?"""
_STYLES = (
    r"none|bold|italic|(?:double|wavy)?-?(?:underline|strike)|su(?:per|b)script|blink|shudder|mark|condense|expand|tall"
    r"|flat|outline|shadow|emboss|smear|blur(?:rier)?|mirror|upside-?down|fade-?in-?out|rumble|sway|buoy|fidget"
)
_TRANSITIONS = r"instant|dissolve|rumble|shudder|pulse|zoom|flicker|blur|(?:fade|slide)-?(?:left|right|up|down)?"
_COLOURS = "red|orange|yellow|lime|green|cyan|aqua|blue|navy|purple|fuchsia|magenta|white|black|gr[ae]y|transparent"
CSS = {
    r"(?:(?<![\w.#-])(?:a|button|tw-link|p|div|span|aside|nav|li)|\.(?:visited|link-\w++)|\[data-passage[^\]]{0,99}+\])"
    r"\s*+(?:,[^{}]{0,300}+)?\{[^{}]{0,500}?display\s*:\s*none": "This rule may hide links, but here they are shown.",
    r"(?:pointer-events: ?none|<fieldset disabled)[^<>]{0,99}+>\s*+(?:\[\[|<<|\(link)": "Here the link can be clicked.",
}
HARLOWE = {
    rf'(?i)\((?:text-?style:\s*+"(?!(?:{_STYLES})")|(?:t8n|transition)-?(?:arrive|depart)?:\s*+"(?!(?:{_TRANSITIONS})")'
    rf'|[\w-]{{0,20}}(?:size|rotate|time|delay|opacity):\s*+"|align:\s*+"[=<>]*+[^"]|(?:text-?style|font|t8n|transition'
    rf"|(?:text-?)?colou?r|bg|background):\s*+(?!(?:{_COLOURS})\b)[a-z])": f"{STOPS}Harlowe does not know this value.",
    r'\[\[(?:->|\|)|\(link[\w-]{0,20}:\s*+""\s*+\)': f"{STOPS}a link needs words.",
    r"\(set:\s*+[$_]\w++\s++is\b": "Harlowe stops this with an error, so it sets nothing. Write `to` for `is`.",
    r"\(click[\w-]{0,20}:\s*+[$_]": "It is offered even if the variable's words are not on the page.",
    r'\(dropdown:[^,()]{0,99}+,\s*+""': f"{STOPS}its first choice cannot be empty.",
    r"\(put:\s*+it\b": f"{_MISREADS}`it` is not the variable after `into`.",
    r"\bdata-passage=": f"{_MISREADS}only SugarCube makes a link of it.",
}
SUGARCUBE = {
    r"\bEngine\.show\(": SHOWN_AGAIN,
    rf"{_TEST}\bis not\b": f"{_MISREADS}SugarCube 2.37 needs `isnot`.",
    rf"{_TEST}(?:\bis|eq|isnot|[=!]=)\s*+\[": f"{_MISREADS}no array equals a new one.",
    rf"{_TEST}[+-]=?\s*+\[": f"{_MISREADS}`+` and `-` do not work on arrays. Use `push` and `deleteAll`.",
    r"<html>(?=(?:(?!</html>)[\s\S]){0,3000}?(?:\[\[|<<))": f"{_MISREADS}links and macros are text inside `<html>`.",
    r"\]\[\$[^\]]{0,300}+\]\[\$": f"{_MISREADS}a link has one setter, with `;` between its changes.",
    r"""(?<!["'=(\[])https?://[^\s"'<>\[]{0,300}+\[\[""": f"{_MISREADS}a link needs a space after a web address.",
}


def name_oddities(passage: Passage, oddities: dict[str, str]) -> None:
    text = re.sub(r"(?s)<!--.*?(?:-->|\Z)", lambda comment: " " * len(comment[0]), passage.text)
    for found, how in ((found, how) for form, how in oddities.items() for found in re.finditer(form, text)):
        Origin(passage, found.start(), found.end() + 20).departs(how)
