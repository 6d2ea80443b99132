"""Making our own scripts small. rjsmin takes out the spaces and comments, and this shortens the names of variables.

It knows only as much JavaScript as those scripts use (no labels), and their tests run on what it gives.
"""

import re
from collections import Counter
from collections.abc import Container, Iterator
from itertools import chain, product
from string import ascii_letters

import rjsmin

_TOKEN = re.compile(
    r"""(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')
    | (?:(?<=[(,=:\[!&|?{;>])|(?<=return))/(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\])+/\w*
    | \.\.\. | => | \#?[\w$]+ | .""",
    re.VERBOSE | re.DOTALL,
)
_TEMPLATE_TEXT = re.compile(r"[`}](?:\\.|\$(?!\{)|[^`\\$])*(?:`|\$\{)", re.DOTALL)
_KEYWORDS = frozenset(
    """async await break case catch class const constructor continue default delete do else extends false finally for function if in
    instanceof let new null of return super switch this throw true try typeof undefined void while""".split()
)
_VARIABLE = re.compile(r"[a-z_]\w*|(?!JSON$)[A-Z_]+")
"""The language's own globals are `JSON`, and names such as `Object`."""
_BEFORE_AN_OBJECT = frozenset((*"(,=:?[|&", "...", "return", "const", "let"))
_SHORTER = {"const": "let", "true": "!0", "false": "!1"}


def minified(script: str, keep: Container[str] = ()) -> str:
    """`keep` has the globals that it uses, such as `document`, but for those of the form `Object`."""
    tokens = [(token, "" if token in keep else role) for token, role in _tokens(rjsmin.jsmin(script))]
    uses = Counter(token for token, role in tokens if role)
    names = map("".join, chain(ascii_letters, product(ascii_letters, repeat=2)))
    short = dict(zip((name for name, _ in uses.most_common()), (n for n in names if n not in _KEYWORDS), strict=False))
    parts: list[str] = []
    for token, role in tokens:
        if token in ("}", "]", ")") and (parts[-1] == "," or (token == "}" and parts[-1] == ";" and parts[-2] != ")")):
            parts.pop()
        elif token == "=>" and parts[-3:-2] == ["("] and parts[-2].isidentifier() and not parts[-4].isidentifier():
            parts[-3:] = [parts[-2]]
        parts.append(
            f"{token}:{short[token]}" if role == "both" else short[token] if role else _SHORTER.get(token, token)
        )
    return "".join(parts)


def _tokens(script: str) -> Iterator[tuple[str, str]]:
    """Each with its role: `variable`, `both` if it is also a key, as in `{name}`, or none."""
    around, before, at = ["block"], [""] * 4, 0
    while at < len(script):
        in_template = script[at] == "`" or (script[at] == "}" and around[-1] == "template")
        match = (_TEMPLATE_TEXT if in_template else _TOKEN).match(script, at)
        assert match
        token, at, role = match[0], match.end(), ""
        if token[0] in ")]}":
            around.pop()
        if token == "{":
            is_object = before[-1] in _BEFORE_AN_OBJECT and before[-3] != "case"
            around.append("object" if is_object else "class" if "class" in before[-4:] else "block")
        elif token in ("(", "[") or (in_template and token.endswith("${")):
            around.append("template" if in_template else "list")
        elif _VARIABLE.fullmatch(token) and token not in _KEYWORDS and before[-1] != "." and around[-1] != "class":
            is_key = around[-1] == "object" and before[-1] in ("{", ",", "get")
            role = "variable" if not is_key else "both" if script[at] in ",}=" else ""
        if not token.isspace():
            before = [*before[1:], token]
        yield token, role
