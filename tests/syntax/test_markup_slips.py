"""Each slip in the braces of a text gets its place, its cause and a corrected line that loads."""

import pytest

from storyrunner.syntax.markup import MAX_NESTING
from tests.helpers import findings

TOP = "vars: {coins: 2, name: ann, charm: {start: 5, min: 0, max: 9}, wet: false}\nstates:\n  a:\n    ending: win\n"


def errors(line):
    return [each for each in findings(f"{TOP}    {line}\n") if each.severity == "error"]


@pytest.mark.parametrize(
    ("written", "at", "cause", "meant"),
    [
        ("A {if wet}wet coat.", "{if", "has no `{end}`", "A {if wet}wet coat.{end}"),
        ("{cycle: {if wet}a | b}", "{if", "has no `{end}`", "{cycle: {if wet}a{end} | b}"),
        ("{if wet}a{ned}", "{ned", "not how", "{if wet}a{end}"),
        ("{if wet}a{end}{else}b{end}", "{else", "no `{if …}`", "{if wet}a{else}b{end}"),
        ("{if wet}a{endif}", "{endif", "not how", "{if wet}a{end}"),
        ("{if wet}a{end if}", "{end", "not how", "{if wet}a{end}"),
        ("{if wet}a{/if}", "{/", "not how", "{if wet}a{end}"),
        ("{if wet}a{elif coins > 1}b{end}", "{elif", "not how", "{if wet}a{else if coins > 1}b{end}"),
        ("{if wet}a{elseif wet}b{end}", "{elseif", "not how", "{if wet}a{else if wet}b{end}"),
        ("{if wet}a{Else}b{end}", "{Else", "not how", "{if wet}a{else}b{end}"),
        ("{if wet}a{else:}b{end}", "{else", "no colon", "{if wet}a{else}b{end}"),
        ("{if wet}a{else if}b{end}", "{else", "no condition", "{if wet}a{else}b{end}"),
        ("{If wet}a{end}", "{If", "not how", "{if wet}a{end}"),
        ("{unless wet}a{end}", "{unless", "not how", "{if not wet}a{end}"),
        ("a{end} b", "{end", "no `{if …}`", "a b"),
        ("{wet: a | b}", "{wet", "no colon", "{if wet}a{else}b{end}"),
        ("{cylce: a | b}", "{cy", "no `cylce`", "{cycle: a | b}"),
        ("{cycle a | b}", "{cy", "no colon", "{cycle: a | b}"),
        ("{cycle: a, b}", "{cy", "only one text", "{cycle: a | b}"),
        ("{cycle: a | b", "{cy", "never closed", "{cycle: a | b}"),
        ("{if wet}{cycle: a | b{end}", "{cy", "never closed", "{if wet}{cycle: a | b}{end}"),
        ("{a|b|c}", "{a", "take turns", "{sequence: a | b | c}"),
        ("{~a|b}", "{~", "take turns", "{shuffle: a | b}"),
        ("{once: Hi}", "{once", "no `once`", "{sequence: Hi | }"),
        ("{plural coins: coin}", "{pl", "two texts", "{plural coins: coin | coins}"),
        ("{plural coins coin | coins}", "{pl", "no colon", "{plural coins: coin | coins}"),
        ("{plural: coin | coins}", "{pl", "no number", "{plural coins: coin | coins}"),
        ("{capital name}", "{cap", "not how", "{capital(name)}"),
        ("{capitalize(name)}", "{cap", "not how", "{capital(name)}"),
        ("{meter: charm}", "{me", "takes brackets", "{meter(charm)}"),
    ],
)
def test_a_slip_is_corrected(written, at, cause, meant):
    line = f'text: "{written}"'
    [finding] = errors(line)
    assert (finding.line, finding.column) == (5, 5 + line.index(at))
    assert cause in finding.message
    assert f'`text: "{meant}"`' in finding.help
    assert errors(f'text: "{meant}"') == []


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("a {else} b", "no `{if …}` that is still open"),
        ("{if wet}a{else}b{else}c{end}", "must be its last case"),
        ("{if coins}a{end}", "`coins > 0`"),
        ("{if d6 > 2}a{end}", "Dice cannot be rolled here"),
        ("{cycle: a | {nmae}}", "Did you mean `name`?"),
        ("{plural name: a | b}", "a number is needed"),
        ("{capital(coins)}", "text is needed"),
        ("{capital(name) if wet else name}", "cannot be part of an expression"),
        ("{meter(coins)}", "`coins: {start: 2, min: 0, max: 100}`"),
        ("{meter(charm + 1)}", "draws one variable"),
        ("{coins:02}", "write `{{` and `}}`"),
    ],
)
def test_a_mistake_is_explained(written, words):
    [finding] = errors(f'text: "{written}"')
    assert words in f"{finding.message} {finding.help}"


def test_a_missing_end_in_a_block_is_put_at_the_end_of_its_paragraph():
    [finding] = errors("text: >\n      First\n      {if wet} and\n      more of it.\n\n      Second.")
    assert (finding.line, finding.column) == (7, 7)
    assert "`more of it.{end}`" in finding.help


@pytest.mark.parametrize(("opener", "closer"), [("{if wet}", "{end}"), ("{cycle: a | ", "}")])
def test_nesting_has_a_limit(opener, closer):
    assert errors(f'text: "{opener * MAX_NESTING}x{closer * MAX_NESTING}"') == []
    for depth in (MAX_NESTING + 1, 50_000):
        assert [each.rule for each in errors(f'text: "{opener * depth}x{closer * depth}"')] == ["limit"]
