"""Mistakes that leave good YAML, but not the YAML that was meant: a `#` in prose, a colon too many or too few."""

import re

from storyrunner.findings.finding import Edit, Log, correction
from storyrunner.support.places import Place
from storyrunner.support.words import code, shorten
from storyrunner.syntax.yaml.nodes import HIDDEN_COLON, MARKUP, Mapping, Scalar, quoted

# Two spaces before it and one after make a `#` a comment beyond doubt. So does a line of its own, unless
# it is indented as more of the text would be.
_CUT = re.compile(r"(?:[ \t]|[ \t]++(?=#\S))(#.*)")
_CUT_LINE = re.compile(r"[ \t]*+\n( ++)(#\w.*)")
_CUT_WHOLE = re.compile(r"[ \t]++(#[^\s#].*)")
_CUT_LABEL = re.compile(r"[ \t](#[^\s:][^:\n]{0,200}):(?:[ \t]|$)", re.MULTILINE)
_TIGHT_COLON = re.compile(r"([^\W\d][\w ]{0,60}):(?=[^\s/])")


def warn_if_cut(prose: Scalar, log: Log) -> None:
    """For an unquoted text, or the place where there is none."""
    source, end = prose.source, prose.end
    if prose.style or "#" not in source.text[end : end + 200] or (cut := _cut_after(prose)) is None:
        return
    rest = source.text[cut : cut + 1000].partition("\n")[0].rstrip()
    message = f"The reader will not see {code(rest)}: after a space, `#` starts a comment."
    advice = " If it is a comment, write two spaces before the `#`, and one after."
    if "\n" in source.text[prose.start : cut]:
        help = f"Put `>` after the key, with all the text on indented lines below it.{advice}"
    else:
        whole = quoted(source.text[prose.start : end] + source.text[end:cut] * bool(prose.text) + rest)
        help = f"Put the whole text in quotes{f': `{whole}`' if len(whole) < 100 else ''}.{advice}"
        help = correction(help, Edit(Place(source, prose.start, cut + len(rest)), " " * (not prose.text) + whole))
    log.add("cut-text", Place(source, cut, cut + len(rest)), message, help)


def _cut_after(prose: Scalar) -> int | None:
    written = prose.source.text
    if cut := (_CUT if prose.text else _CUT_WHOLE).match(written, prose.end):
        return cut.start(1)
    if prose.text and (cut := _CUT_LINE.match(written, prose.end)):
        line = written[written.rfind("\n", 0, prose.start) + 1 : prose.start]
        margin = len(line) - len(line.lstrip(" -"))
        return cut.start(2) if len(cut[1]) > margin or (len(cut[1]) == margin == len(line)) else None
    return None


def report_tight_colon(words: Scalar, log: Log) -> bool:
    """Whether these words, which stand where they cannot, are `key:value` with no space."""
    tight = None if words.style else _TIGHT_COLON.match(words.text)
    if tight:
        help = f"Write it like this: {code(f'{tight[1]}: {words.text[tight.end() :]}')}"
        colon = words.part(tight.end(1), tight.end())
        log.add("syntax", colon, "A colon needs a space after it.", correction(help, Edit(colon, ": ")))
    return bool(tight)


def report_cut_label(words: Scalar, log: Log) -> bool:
    """Whether these words, which open their line, are all that a `#` has left of `Door #2: hall`."""
    written = words.source.text
    cut = None if words.style else _CUT_LABEL.match(written, words.end)
    if not cut or written[words.start - words.column + 1 : words.start].strip():
        return False
    label, whole = Place(words.source, words.start, cut.end(1)), quoted(written[words.start : cut.end(1)])
    help = correction(f"Put the whole label in quotes: {code(whole)}.", Edit(label, whole))
    log.add("syntax", Place(words.source, cut.start(1), cut.start(1) + 1), HIDDEN_COLON, help)
    return True


def report_swallowed_brace(key: Scalar, log: Log) -> bool:
    """Whether this key is `hall:{text` or `hall {text`, because the colon before the brace is not right."""
    name, brace, _ = key.text.partition("{")
    if key.style or not brace or "}" in key.text:
        return False
    message = "A colon and a space are needed before this brace."
    mended = name.rstrip(": ") + ": "
    help = correction(f"Write {code(mended + '{…}')}.", Edit(key.part(0, len(name)), mended))
    log.add("syntax", key.part(len(name), len(name) + 1), message, help)
    return True


def report_bare_markup(node: Mapping, log: Log, key: str = "") -> None:
    """For a text such as `{cycle: a | b}` that has no quotes, nor its `key` if it needs one."""
    # A node ends after its comment.
    braces = Place(node.source, node.start, node.source.text.rfind("}", node.start, node.end) + 1 or node.end)
    words = " ".join(node.source.text[braces.start : braces.end].split())
    fixed = f"{{{key}: {quoted(words)}}}" if key else quoted(words)
    help = "Put the whole text in quotes"
    help = corrected(braces, fixed, help + ": {}") if len(words) < 100 else f"{help}."
    brace = Place(node.source, node.start, node.start + 1)
    log.add("syntax", brace, "Text that starts with `{` is read as keys with values.", help)


def report_colon_in_prose(paragraph: Mapping, log: Log) -> None:
    whole = paragraph.source.text[paragraph.start : paragraph.end]
    if MARKUP.match(whole) or (whole.startswith("{") and "|" in whole):
        report_bare_markup(paragraph, log)
        return
    key, value = next(iter(paragraph.entries.values()))
    source = paragraph.source
    written = source.text[key.start : value.end] if isinstance(value, Scalar) else "\n"
    if len(paragraph.entries) > 1 or "\n" in written:
        help = "Write `|` or `>` before the text, with all of it on indented lines below. There it can hold colons."
    else:
        help = f"Put the whole text in quotes{f': `{quoted(written)}`' if len(written) < 160 else '.'}"
        help = correction(help, Edit(Place(source, key.start, value.end), quoted(written)))
    log.add("syntax", Place(source, key.end, key.end + 1), "This colon makes the words before it a key.", help)


def corrected(place: Place, new: str, help: str = "{}") -> str:
    """The help, quoting at its last `{}` the line with `new` in that place. With a `…`, that is only an example."""
    written = place.source.text
    before = written[max(0, place.start - 60) : place.start].rpartition("\n")[2].lstrip()
    after = written[place.end : place.end + 40].partition("\n")[0].partition(" #")[0].rstrip()
    opening, _, closing = help.rpartition("{}")
    help = f"{opening}`{before}{shorten(new, 120)}{after}`{closing}"
    return help if new.count("…") > written.count("…", place.start, place.end) else correction(help, Edit(place, new))
