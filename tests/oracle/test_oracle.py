"""The oracle gives the known answers."""

import json
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tests.oracle.judge import judge
from tests.oracle.odds import odds

CASES = Path(__file__).parents[1] / "cases" / "stories"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


def read(text):
    return YAML(typ="base").load(text)


def case(name):
    return read((CASES / name).read_text(encoding="utf-8"))


def flattened(figures, path=()):
    if not isinstance(figures, dict):
        return {path: figures}
    return {at: x for key, part in figures.items() for at, x in flattened(part, (*path, key)).items()}


@pytest.mark.parametrize("name", EXPECTED)
def test_known_findings(name):
    verdict = judge(case(name))
    details = {
        "dead-end": verdict.dead_ends,
        "unreachable": sorted(verdict.unreachable),
        "never-offered": len(verdict.never_offered),
        "broken-promise": len(verdict.broken_promises),
    }
    found = {rule: details.get(rule, True) for rule in verdict.rules - {"never-fires"}}
    assert found == EXPECTED[name]["findings"]


@pytest.mark.parametrize("name", [name for name in EXPECTED if "odds" in EXPECTED[name]])
def test_known_odds(name):
    assert flattened(odds(case(name))) == pytest.approx(flattened(EXPECTED[name]["odds"]), abs=1e-11)
