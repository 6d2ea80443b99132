"""Making our own scripts small. rjsmin takes out the spaces and comments, and this shortens the names of variables.

It knows only as much JavaScript as those scripts use (no labels), and their tests run on what it gives.
"""

import re
from collections import Counter
from collections.abc import Container, Iterator
from itertools import chain, product
from string import ascii_letters
from typing import Literal

import rjsmin

_TOKEN = re.compile(
    r"""(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')
    | (?:(?<=[(,=:\[!&|?{;>])|(?<=return))/(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\])+/\w*
    | \.\.\. | => | \#?[\w$]+ | .""",
    re.VERBOSE | re.DOTALL,
)
_TEMPLATE_TEXT = re.compile(r"[`}](?:\\.|\$(?!\{)|[^`\\$])*(?:`|\$\{)", re.DOTALL)
_KEYWORDS = frozenset(
    """async await break case catch class const constructor continue default delete do else extends false finally for
    function if in instanceof let new null of return super switch this throw true try typeof undefined void
    while""".split()
)
_VARIABLE = re.compile(r"[a-z_]\w*|(?!JSON$)[A-Z_]+")
"""The language's own globals are `JSON`, and names such as `Object`."""
_BEFORE_AN_OBJECT = frozenset((*"(,=:?[|&", "...", "return", "const", "let"))
_SHORTER = {"const": "let", "true": "!0", "false": "!1", "undefined": "void 0"}

Role = Literal["", "variable", "shorthand", "next declaration"]


def minified(script: str, keep: Container[str] = ()) -> str:
    """`keep` has the globals that it uses, such as `document`, but for those of the form `Object`."""
    tokens = [(token, "" if token in keep else role) for token, role in _tokens(rjsmin.jsmin(script))]
    uses = Counter(token for token, role in tokens if role in ("variable", "shorthand"))
    names = map("".join, chain(ascii_letters, product(ascii_letters, repeat=2)))
    free = (name for name in names if name not in _KEYWORDS and name not in keep)
    short = {name: next(free) for name, _ in uses.most_common()}
    parts: list[str] = []
    for token, role in tokens:
        if role == "next declaration":
            parts[-1] = ","
        elif role:
            parts.append(short[token] if role == "variable" else f"{token}:{short[token]}")
        elif token != " " or parts[-1] != ",":
            if token in ("}", "]", ")") and (
                parts[-1] == "," or (token == "}" and parts[-1] == ";" and parts[-2] != ")")
            ):
                parts.pop()
            elif token == "=>" and parts[-3:-2] == ["("] and parts[-2].isidentifier() and not parts[-4].isidentifier():
                parts[-3:] = [parts[-2]]
            parts.append(_SHORTER.get(token, token))
    return "".join(parts)


def _tokens(script: str) -> Iterator[tuple[str, Role]]:
    """A `shorthand` is a variable that is also a key, as in `{name}`. A `next declaration` directly follows another."""
    around, before, at = ["block"], [""] * 4, 0
    while at < len(script):
        in_template = script[at] == "`" or (script[at] == "}" and around[-1] == "template")
        match = (_TEMPLATE_TEXT if in_template else _TOKEN).match(script, at)
        assert match
        token, at = match[0], match.end()
        role: Role = ""
        declares = token in ("const", "let")
        if around[-1] == "declaration" and before[-1] == ";":
            role, around[-1] = ("next declaration", "declaration") if declares else ("", "block")
        elif around[-1] == "block" and declares:
            around[-1] = "declaration"
        if token[0] in ")]}":
            around.pop()
        if token == "{":
            is_object = (before[-1] in _BEFORE_AN_OBJECT and before[-3] != "case") or before[-1].endswith("${")
            around.append("object" if is_object else "class" if "class" in before else "block")
        elif token in ("(", "[") or (in_template and token.endswith("${")):
            around.append("template" if in_template else "list")
        elif _VARIABLE.fullmatch(token) and token not in _KEYWORDS and before[-1] != "." and around[-1] != "class":
            is_key = around[-1] == "object" and before[-1] in ("{", ",", "get")
            role = "variable" if not is_key else "shorthand" if script[at] in ",}=" else ""
        if not token.isspace():
            before = [*before[1:], token]
        yield token, role
