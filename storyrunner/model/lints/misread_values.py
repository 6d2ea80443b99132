"""Values that their key would take, but in another sense than the writer's: `locked: false`, `aliases: a, b`."""

import re
import unicodedata
from itertools import pairwise

from storyrunner.findings.finding import Log
from storyrunner.model.keys import Section
from storyrunner.model.lints.punctuation import corrected
from storyrunner.model.lints.stray_dashes import has_braces, is_idle, rejoin
from storyrunner.model.story import Model
from storyrunner.support.places import Place
from storyrunner.support.words import code, nfc
from storyrunner.syntax.expressions import LanguageError, parse_expression
from storyrunner.syntax.yaml.nodes import Mapping, Node, Scalar, Sequence, elements, quoted

_SWITCHES = {"true": True, "yes": True, "on": True, "1": True}
_SWITCHES |= dict.fromkeys(("false", "no", "off", "0", "none", ""), False)
# For keys that take words but sound like switches: what was meant by true, and by false. None is no such line.
_MEANT: dict[str, tuple[str | None, str | None]] = {
    "locked": ("The door will not move.", None),
    "fixed": ("true", "false"),
    "status": (None, '""'),
    "article": (None, "none"),
    "read": ("It says…", None),
    "talk": ("Good day.", None),
    "description": ("It looks…", None),
    "dark_text": ("It is dark.", None),
    "intro": ("Long ago…", None),
}
_LISTS = ("aliases", "command", "was")
SUSPECT_KEYS = frozenset((*_MEANT, *_LISTS, "one_of", "ignore"))
"""Under any other key, a scalar on its key's line means what it says."""

_SPEECH = ("say", "tell", "ask", "answer", "shout", "whisper")
_BETWEEN_ENTRIES = re.compile(r"\s*(?:[,;|、，]|\s/\s|\n\s*-?)\s*")
_KEY_LINE = re.compile(
    r"(to|call|set|clear|give|remove): \w+|(ending): (?:win|lose|neutral)|(once|return): true"
    r"|(health): [-+]\d+|(chance): \d+%?|(add|set|move): \{\w+: .*\}"
)


class MisreadValues:
    def __init__(self, log: Log) -> None:
        self.log = log
        self._texts: dict[Node, Node] = {}
        self._idle: list[tuple[Node, str | None]] = []
        self._commands: list[tuple[Scalar, str | None]] = []
        self._refusals: list[tuple[str, Scalar, str | None]] = []

    def check(self, key: str, node: Node, section: Section, around: Mapping) -> Node:
        """The value as it was meant, as far as that helps to read on."""
        shape = section.keys[key].shape
        if shape in ("text", "talk", "texts"):
            if isinstance(node, Scalar) and node.style in ("|", ">"):
                self._check_last_lines(node, section, around)
            elif shape == "texts":
                self._check_variations(node)
            else:
                self.check_switch(key, node)
                if key in ("locked", "fixed") and isinstance(node, Scalar) and "if" not in around.entries:
                    self._refusals.append((key, node, self.log.state))
                return self.text(node)
        elif shape in ("events", "draws", "options"):
            node = rejoin(node, shape, around, self.log) if isinstance(node, Sequence) else node
            if shape == "events":
                # JSON is what programs write, and an event in braces that stands alone has lost nothing.
                is_typed = len(elements(node)) > 1 and not around.source.text.startswith("{")
                idle = (event for event in elements(node) if is_idle(event) and (is_typed or not has_braces(event)))
                self._idle += ((event, self.log.state) for event in idle)
        elif key == "ignore" and isinstance(node, Scalar) and "," in node.text and not node.style:
            self.check_list(node)
            return Sequence(node.source, node.start, node.end, [])
        elif key == "article":
            self.check_switch(key, node)
        elif key in _LISTS and isinstance(node, Scalar):
            if key == "command" and "," in node.text:
                self._commands.append((node, self.log.state))
            elif key != "was" or re.fullmatch(r"[a-z0-9_,\s-]+", node.text):
                self.check_list(node)
        return node

    def check_switch(self, key: str, node: Node) -> None:
        if isinstance(node, Sequence) and not node.items and key in ("locked", "fixed"):
            word = ""
        elif isinstance(node, Scalar) and len(node.text) < 6 and key in _MEANT:
            word = node.text.strip()
            # `No` may be all that a guard has to say, and so may anything in quotes.
            is_prose = node.style or (key != "locked" and not word.islower()) or (key == "article" and word != "no")
            never_prose = ("true", "false", "", "0", "1") if key in ("locked", "fixed") else ("true", "false")
            if is_prose and word.lower() not in never_prose:
                return
        else:
            return
        is_on = _SWITCHES.get(word.lower())
        if is_on is None or (key == "fixed" and word.isalpha() and word != "none"):
            return
        meant = _MEANT[key][not is_on]
        help = corrected(node, meant, "Write {}.") if meant else f"Take out `{key}` and its value."
        if key == "locked":
            help += " It is `if` that says when an option is open."
        shown = f"the reader would be shown {code(word)}" if word else "this one is empty, yet counts"
        self.log.add("bad-value", node, f"`{key}` takes a text here, not a switch: {shown}.", help)

    def check_list(self, node: Scalar) -> None:
        """For a scalar that stands in place of a list."""
        parts = _BETWEEN_ENTRIES.split(node.source.text[node.start : min(node.end, node.start + 1000)].lstrip("-"))
        if not node.style and len(parts := [*filter(None, parts)]) > 1:
            help = corrected(node, f"[{', '.join(parts)}]", "Write {}. If it is only one, put it in quotes.")
            self.log.add("bad-value", node, "With no brackets or dashes, this is one entry, not several.", help)

    def text(self, node: Node) -> Node:
        if not isinstance(node, Sequence):
            return node
        # Aliases can bring the same list here a million times.
        if node not in self._texts:
            if any(_is_one_sentence(*pair) for pair in _plain_pairs(node)):
                words = " ".join(node.source.text[node.start : node.end].rpartition("]")[0].split()) + "]"
                help = "Write {}, with the brackets only if they are to be shown."
                brackets = Place(node.source, node.start, node.source.text.rfind("]", node.start, node.end) + 1)
                help = corrected(brackets, quoted(words), help + " For several paragraphs, put each in quotes.")
                self.log.add("bad-value", node, "Square brackets make a list, so a comma cuts this text in two.", help)
            inner = [self.text(item) for item in node.items]
            whole = node if inner == node.items else Sequence(node.source, node.start, node.end, inner)
            self._texts[node] = rejoin(whole, "text", Mapping(node.source, 0, 0, {}), self.log)
        return self._texts[node]

    def _check_variations(self, node: Node) -> None:
        if isinstance(node, Scalar):
            self.check_list(node)
        elif isinstance(node, Sequence):
            for first, second in _plain_pairs(node):
                if _runs_on(first, second) and not _is_open(second):
                    whole = Place(node.source, first.start, second.end)
                    help = corrected(whole, quoted(f"{first.text}, {second.text}"), "Put it in quotes: {}.")
                    self.log.add("bad-value", first, "Inside square brackets, a comma cuts this text in two.", help)
            for item in node.items:
                self.text(item)

    def _check_last_lines(self, block: Scalar, section: Section, around: Mapping) -> None:
        """An editor indents the next key as far as the text above it, which makes it part of the text."""
        start = max(block.start, block.end - 1000)
        written = block.source.text[start : block.end].rstrip()
        if ": " not in written:
            return
        lines, stray = written.split("\n")[1:], None
        while lines and (match := _KEY_LINE.fullmatch(lines[-1].strip())):
            key = match[match.lastindex or 0]
            if key not in section.keys or key in around.entries:
                return
            stray = lines.pop().strip()
        # A form or a screen has other lines of this shape.
        if stray and lines and not re.match(r"\s*\w+: ", lines[-1]):
            at = start + written.rindex(stray)
            place = Place(block.source, at, at + len(stray))
            help = (
                f"Indent {code(stray)} only as far as the key above the text. If it is to be shown, `ignore` this rule."
            )
            self.log.add("no-effect", place, "This key is indented as far as the text, and so is only shown.", help)

    def finish(self, model: Model) -> None:
        """Judge what needs all the names of the story."""
        names = {word for thing in model.things.values() for word in (thing.id, thing.name, *thing.aliases)}
        addressed = {name.lower() for name in names}
        for command, state in self._commands:
            self.log.state = state
            parts = [part.strip() for part in command.text.lower().split(",")]
            verbs = [part.partition(" ")[0] for part in parts]
            # `say hello, sailor` and `robot, go north` are one command each.
            if addressed.isdisjoint(parts) and (verbs[0] not in _SPEECH or verbs[1] in _SPEECH):
                self.check_list(command)
        for key, node, state in self._refusals:
            self.log.state = state
            if condition := _as_condition(node, model):
                help = f"Write {code(f'if: {condition}')}, and give `locked` the reason to show."
                if key == "fixed":
                    help = f"Give the item an option with `command: take …` and {code(f'if: {node.text}')}."
                self.log.add("bad-value", node, f"`{key}` takes a text to show, not a condition.", help)
        for event, state in () if self.log.errors else self._idle:
            self.log.state = state
            help = "Line up what should happen, such as `text` or `to`, with this key, or put it in the same braces."
            self.log.add("no-effect", event, "This event says when it fires, but does nothing.", help)
        self.log.state = None


def _plain_pairs(node: Sequence) -> list[tuple[Scalar, Scalar]]:
    """Neighbours in square brackets, neither of them in quotes."""
    written = node.source.text
    return [
        (first, second)
        for first, second in pairwise(node.items)
        if type(first) is Scalar and type(second) is Scalar and first.text and second.text
        if not (first.style or second.style or written.startswith(("&", "*"), second.start))
        if 0 < second.start - first.end < 200 and written[first.end : second.start].strip() == ","
    ]


def _runs_on(first: Scalar, second: Scalar) -> bool:
    return first.text[0].isupper() and second.text[0].islower()


def _is_open(words: Scalar) -> bool:
    """Whether they end as no paragraph does."""
    return unicodedata.category(words.text[-1])[0] in "LMN"


def _is_one_sentence(first: Scalar, second: Scalar) -> bool:
    both = first.text + second.text
    are_words = both.isalpha() and both.islower()
    return _runs_on(first, second) or (_is_open(first) and not are_words and first.line == second.line)


def _as_condition(refusal: Scalar, model: Model) -> str | None:
    """If these words are a test of the story's values, the test under which the option is open."""
    words = nfc(refusal.text)
    if refusal.style or len(words) > 200:
        return None
    if words in model.things:
        return f"has({words})"
    try:
        expr = parse_expression(words)
    except LanguageError:
        return None
    named = [part for part in expr.walk() if part.op in ("name", "id")]
    if not named or any(part.op == "name" and part.value not in model.variables for part in named):
        return None
    return words[4:] if expr.op == "not" else f"not {words}" if expr.op == "name" else f"not ({words})"
