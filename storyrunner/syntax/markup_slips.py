"""Mistakes in the braces of a text, and what was most likely meant. Many are another tool's way of writing it."""

import re
from typing import get_args

from storyrunner.core.expression import Expr
from storyrunner.core.text import Order
from storyrunner.messages.languages import ENGLISH, english_name
from storyrunner.messages.plurals import plural_rule
from storyrunner.support.words import closest, code, plural, series
from storyrunner.syntax.expressions import LanguageError, parse_expression

Tag = re.Match[str]

ORDERS: tuple[str, ...] = get_args(Order)
COLON = (
    "A colon in braces opens a list of texts, and this is not a kind of list.",
    f"The kinds are {series([*map(code, (*ORDERS, 'plural'))])}, as in `{{cycle: tick | tock}}`.",
)
_OTHER_ORDERS = {"stopping": "sequence", "seq": "sequence", "loop": "cycle", "either": "random", "one_of": "random"}
_INK_ORDERS = {"&": "cycle", "~": "shuffle"}
_OTHER_FORMATS = {
    **dict.fromkeys(("capital", "capitalize", "capitalise", "cap", "caps", "upper", "upperfirst", "title"), "capital"),
    **dict.fromkeys(("meter", "metre", "bar", "gauge", "progress"), "meter"),
}
_END = re.compile(r"[/%\s]*+(?:end[\s_-]*+(?:if)?|fi)[%\s]*+|\s*/\s*if\s*", re.IGNORECASE)
_KEYWORDS = {
    "else if ": re.compile(r"[%:#\s]*+(?:else[\s_-]*+if|elsif|elif)\b([^%].*?)[%\s]*", re.IGNORECASE | re.DOTALL),
    "else": re.compile(r"[%:#\s]*+(?:else|otherwise)[%\s]*+()", re.IGNORECASE),
    "if ": re.compile(r"[%#\s]*+if\b(.+?)[%\s]*", re.IGNORECASE | re.DOTALL),
}
_BODY = re.compile(r"((?:[^{}]|\{[^{}]*+\}){0,400}+)\}")
_CALL = re.compile(r"\s*+(\w++)\s*+(?:\(([^(),]*+)(,[^()]*+)?\)|(\w++))\s*+")
_LAST_WORD = re.compile(r"\S{1,40}(?=\s*+\Z)")
_LONGEST = 1000


class Slip(LanguageError):
    """Its help leads up to the corrected line, in which a span of the text is replaced."""

    def __init__(self, span: tuple[int, int], message: str, help: str, new: str, old: tuple[int, int] | None = None):
        super().__init__(*span, message, help)
        self.fix = (*(old or span), new)


def _added(opener: Tag, end: int, message: str, addition: str) -> Slip:
    word = _LAST_WORD.search(opener.string, max(opener.start(), end - _LONGEST), end) or opener
    return Slip(opener.span(), message, f"Write `{addition}` where it stops", word[0] + addition, word.span())


def _end_of_paragraph(opener: Tag) -> int:
    end = opener.string.find("\n", opener.end() + 1)
    return len(opener.string) if end < 0 else end


def missing_end(opener: Tag, closer: Tag | None) -> Slip:
    """`closer` is the brace of a list around it."""
    text = opener.string
    end = closer.start() if closer else _end_of_paragraph(opener)
    if closer and "|" in text[opener.end() : end]:
        end = text.index("|", opener.end())
    for word in re.compile(r"\{(\w{3})\}").finditer(text, opener.end(), end):
        if sorted(word[1]) == sorted("end"):
            return Slip(word.span(), f"{code(word[0])} is not how a story writes this.", "Write `{end}`", "{end}")
    return _added(opener, end, "This `{if}` has no `{end}`.", "{end}")


def unclosed(opener: Tag, closer: Tag | None) -> Slip:
    """`closer` is a word of an `{if}` around it."""
    end = closer.start() if closer else _end_of_paragraph(opener)
    if not closer and (stray := opener.string.find("{end}", opener.end(), end)) >= 0:
        end = end if "{if" in opener.string[opener.end() : stray] else stray
    return _added(opener, end, f"This {code(opener[0])} is never closed.", "}")


def is_end(words: str) -> bool:
    return _END.fullmatch(words) is not None


def stray_end(text: str, name: Expr) -> Slip:
    span = text.rfind("{", 0, name.start), text.find("}", name.end) + 1
    message = f"This `{{{name.value}}}` has no `{{if …}}` before it in the same text."
    return Slip(span, message, "Add the `{if …}`, or take this out", "")


def stray_else(tag: Tag) -> Slip:
    message = "This `{else}` has no `{if …}` that is still open."
    before = tag.string[: tag.start()].rstrip()
    if before.endswith("{end}"):
        return Slip(tag.span(), message, "Put the `{end}` after the last case", tag[0], (len(before) - 5, tag.end()))
    return Slip(tag.span(), message, "Open with `{if …}`, and close with `{end}`", "{if …}…" + tag[0])


def after_else(tag: Tag) -> Slip:
    message = "This `{if}` has had its `{else}`, which must be its last case."
    return Slip(
        tag.span(), message, "Give the earlier one a condition, or close an inner `{if}` first", "{end}" + tag[0]
    )


def no_condition(tag: Tag) -> Slip:
    if "else" in tag[0]:
        return Slip(tag.span(), "This `{else if}` has no condition.", "Give it one, or leave out the `if`", "{else}")
    return Slip(tag.span(), "This `{if}` has no condition.", "Say when the words are shown", "{if gold > 0}")


def wrong_keyword(tag: Tag) -> Slip | None:
    words = tag[0][1:-1]
    meant = "end" if is_end(words) else None
    for keyword, pattern in _KEYWORDS.items() if len(words) < _LONGEST else ():
        if not meant and (match := pattern.fullmatch(words)):
            meant = keyword + match[1].strip()
    if words.startswith("else ") and not meant:
        meant = "else if " + words[5:]
    if words.startswith("unless ") and not meant:
        meant = f"if not {words[7:]}" if words[7:].isidentifier() else f"if not ({words[7:]})"
    if not meant:
        return None
    help = "The words are `{if …}`, `{else if …}`, `{else}` and `{end}`"
    return Slip(tag.span(), f"{code(tag[0])} is not how a story writes this.", help, f"{{{meant}}}")


def _order_meant(word: str) -> str | None:
    return _OTHER_ORDERS.get(word.lower()) or closest(word.lower(), (*ORDERS, "plural"))


def wrong_head(opener: Tag) -> Slip | None:
    """Something other than a kind of list stands before a colon."""
    head, body = opener[0][1:-1].strip(), _BODY.match(opener.string, opener.end())
    word, _, rest = head.partition(" ")
    meant, whole = _order_meant(word), (opener.start(), body.end() if body else opener.end())
    if meant == "plural" and not rest:
        return Slip(
            opener.span(), "This `plural` has no number to go by.", "Name it before the colon", "{plural coins:"
        )
    if meant and (meant == "plural") == bool(rest):
        new = f"{{{meant} {rest}".rstrip() + ":"
        return Slip(opener.span(), f"There is no {code(word)} in a text.", f"Write `{meant}`", new)
    if not body:
        return None
    if format := _OTHER_FORMATS.get(head.lower()):
        return Slip(whole, f"`{format}` takes brackets.", "Write it like this", f"{{{format}({body[1].strip()})}}")
    if head == "once":
        return Slip(
            whole, "There is no `once` in a text.", "End a `sequence` with nothing", f"{{sequence:{body[1]} | }}"
        )
    if not body[1].strip() and (word in ("if", "else") or is_end(head)):
        return Slip(whole, f"`{word}` takes no colon.", "Leave it out", f"{{{head}}}")
    condition, cases = head.removeprefix("if "), [case.strip() for case in body[1].split("|")]
    if len(cases) > 2 or head[:1] in "\"'" or not any(map(str.isalpha, body[1])) or not _is_expression(condition):
        return None
    new = f"{{if {condition}}}{'{else}'.join(cases)}{{end}}"
    help = "Put the words between `{if …}` and `{end}`"
    return Slip(whole, "A condition in a text takes no colon.", help, new)


def _is_expression(words: str) -> bool:
    try:
        parse_expression(words)
    except LanguageError:
        return False
    return True


def wrong_count(opener: Tag, end: int, language: str | None = None) -> Slip:
    """A `plural` has a language."""
    body = opener.string[opener.end() : end - 1].strip()
    texts = [
        text.strip() for text in re.split(next((mark for mark in (r"\|", "/", ";") if mark[-1] in body), ","), body)
    ]
    if language and language.partition("-")[0] != ENGLISH:
        rule = plural_rule(language)
        forms = [f"`{form}` ({rule.examples(form)})" for form in rule.usual]
        message = f"In {english_name(language)}, a `plural` has {plural(len(forms), 'text')}: {series(forms)}."
        fix = f"{opener[0]} {' | '.join([*texts, *'…' * len(forms)][: len(forms)])}}}"
        return Slip((opener.start(), end), message, "Write them in that order, with a `|` between", fix)
    if language:
        message = "A `plural` has two texts: for one, and for any other number."
        texts = texts[-2:] if len(texts) > 1 else [body or "coin", f"{body or 'coin'}s"]
    else:
        message = "This list has only one text, so it would never change."
        texts = texts if len(texts) > 1 else [body or "…", "…"]
    return Slip((opener.start(), end), message, "Put a `|` between the texts", f"{opener[0]} {' | '.join(texts)}}}")


def wrong_insert(tag: Tag) -> Slip | None:
    """For braces that hold no expression."""
    words, span = tag[0][1:-1].strip(), tag.span()
    if slip := wrong_keyword(tag):
        return slip
    if (call := _CALL.fullmatch(words)) and (format := _OTHER_FORMATS.get(call[1].lower())):
        new = f"{{{format}({(call[2] or call[4] or '').strip() or 'name'})}}"
        if new != tag[0]:
            return Slip(
                span,
                f"{code(tag[0])} is not how a story writes this.",
                f"Write `{format}` with one value in brackets",
                new,
            )
    if call := re.search(r"\b(capital|meter)\s*\(([^()]*)\)", words):
        if call[0] == words:
            return None
        help = "Give it braces of its own, inside an `{if …}` if need be"
        return Slip(span, f"`{call[1]}` cannot be part of an expression.", help, f"{{{call[0]}}}")
    if "|" not in words or "||" in words:
        return None
    first, rest = re.split(r"\s+|\b(?=\W)", words + " ", maxsplit=1)
    if (meant := _order_meant(first)) and rest.strip()[:1] != "|":
        number, _, forms = rest.strip().partition(" ")
        new = (
            f"{{plural {number.rstrip(',;')}: {forms}}}" if meant == "plural" else f"{{{meant}: {rest.strip(' ;,=')}}}"
        )
        return Slip(span, f"This `{meant}` has no colon.", "Put one before its texts", new)
    texts = " | ".join(text.strip() for text in words.lstrip("&~!").split("|")) + " | " * (words[0] == "!")
    help = f"Start it with {series([f'`{order}:`' for order in ORDERS], 'or')}"
    new = f"{{{_INK_ORDERS.get(words[0], 'sequence')}: {texts}}}"
    return Slip(span, "This list does not say how its texts take turns.", help, new)
