"""Values in a text, and the gap that an empty one leaves."""

import pytest

from tests.rendering.worlds import shown, turn


@pytest.mark.parametrize(
    ("written", "result"),
    [
        ('your {"wet" if wet else ""} coat {"again" if wet else ""}.', "your coat."),
        ("{name} a {name} {name} b {name}{name}, c {name}", "a b, c"),
        ("a *{name}* b **c {name}**!", "a b c!"),
        ('({name} a {name}) "{name} b {name}" “{name} c {name}”', '(a) "b" “c”'),
        ('He said {name}"Go" {name} to {name}.5 of "us"{name} all', 'He said "Go" to .5 of "us" all'),
        ("Tu viens {name} ? « {name} Oui {name} » {name}\xa0!", "Tu viens ? « Oui »\xa0!"),
        ("«\xa0{name} Oui\u202f{name}!", "«\xa0Oui\u202f!"),
        ('Tu viens {"aussi " if wet else ""}?', "Tu viens ?"),
        ("Coming {name}?", "Coming?"),
        ("好 {name}。", "好。"),
        ('a {" b " if not wet else ""} c', "a b c"),
        ("Two.  Spaces {1} .", "Two.  Spaces 1 ."),
    ],
)
def test_an_empty_insert_leaves_no_gap(written, result):
    assert shown(written) == [result]


def test_a_paragraph_of_empty_inserts_is_not_shown():
    assert shown(["{name} {name}", "a"]) == ["a"]


def test_labels_reasons_and_the_status_have_no_gap():
    options = "[{text: 'Go {name} on {name}.', to: hall}, {text: B, if: wet, locked: 'Not {name} yet', to: hall}]"
    first = turn(f"{{options: {options}}}", "status: '{name} Dry {name}, warm'")
    assert [(choice.text, choice.locked) for choice in first.choices] == [("Go on.", None), ("B", "Not yet")]
    assert first.status == "Dry, warm"


def test_verbatim_text_keeps_its_spaces():
    assert turn("\n    text: |\n      | {name} |  {name}.\n    ending: win").text == ["|  |  ."]


def test_a_stored_text_keeps_the_space_that_will_join_it_to_another():
    assert turn("{set: {name: '{name} apple'}, text: ['Bag:{name}', 'An {name}'], ending: win}").text == [
        "Bag: apple",
        "An apple",
    ]
