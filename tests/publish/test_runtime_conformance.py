"""The page's runtime gives the turns of tests/conformance. Every line is typed as it stands, and none is left out."""

import json

import pytest

import storyrunner
from tests.conformance.test_conformance import CASES, EMPTY
from tests.publish.node import node_fixture, said, text_of  # noqa: F401


def as_json(turn):
    return {name: turn[name] for name in ("state", "ok", "ending", "values", "inventory", "asking", "fault")} | {
        "text": [] if turn["fault"] else said(turn),
        "choices": [{"text": text_of(label), "locked": text_of(reason)} for label, reason in turn["choices"]],
        "status": text_of(turn["status"]),
    }


@pytest.mark.parametrize("name", CASES)
def test_a_case_gives_its_turns(name, node, tmp_path):
    case = CASES[name]
    for file, data in {"story.json": case["story"], **case.get("files", {})}.items():
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).write_text(json.dumps(data), encoding="utf-8")
    node.open(storyrunner.load(tmp_path / "story.json"))
    for game in case["games"]:
        actual = node.ask("restore", json.dumps(game["save"])) if "save" in game else node.start(game["seed"])
        expected = EMPTY
        for number, turn in enumerate(game["turns"]):
            expected = expected | {"text": [], "ok": True, "fault": None} | turn
            if expected.pop("reload", False):
                actual = node.ask("restore", actual["save"])
            elif number:
                actual = node.send(expected.pop("send"))
            if saved := expected.pop("saved", None):
                assert json.loads(actual["save"]) == saved
            # As text, since to Python `true` is 1.
            assert json.dumps(as_json(actual), indent=1, sort_keys=True) == json.dumps(
                expected, indent=1, sort_keys=True
            ), turn
    for change in case.get("refused_saves", ()):
        with pytest.raises(storyrunner.SaveError):
            node.ask("restore", json.dumps(case["games"][0]["save"] | change))
