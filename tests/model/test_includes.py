"""Includes stay in the story's folder."""

import contextlib
import os

import pytest

import storyrunner
from storyrunner.story import model_of

END = "\nstates:\n  a: {ending: win}\n"


@pytest.fixture
def folder(tmp_path):
    def write(include, **files):
        for name, text in {"story": f"include: {include}{END}", **files}.items():
            path = tmp_path / "tale" / f"{name.replace('__', '/')}.yaml"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
        return tmp_path / "tale" / "story.yaml"

    (tmp_path / "outside.yaml").write_text("states: {secret: }")
    return write


def link(path, target):
    with contextlib.suppress(OSError):
        os.symlink(target, path)
    # Wine reports success, and makes nothing.
    if not os.path.islink(path):
        pytest.skip("links are not allowed here")


def errors(path):
    return [finding for finding in storyrunner.check(path, quick=True).findings if finding.severity == "error"]


def test_globs_are_sorted_by_code_point_and_each_file_is_read_once(folder):
    path = folder("[parts/z.yaml, '**/*.yaml']", parts__z="states: {z: }", parts__b="states: {b: }", Q="states: {Q: }")
    assert list(model_of(storyrunner.load(path)).states) == ["a", "z", "Q", "b"]


def test_a_mistake_names_the_included_file(folder):
    [finding] = errors(folder("part.yaml", part="states:\n  a: {text: Again.}"))
    assert (finding.rule, os.path.basename(finding.file), finding.line) == ("duplicate-key", "part.yaml", 2)


@pytest.mark.parametrize(
    ("include", "words"),
    [
        ("../outside.yaml", "outside the story's folder"),
        ("'*/../../*.yaml'", "outside the story's folder"),
        ("/*", "outside the story's folder"),
        ("story.yaml", "includes itself"),
        ("parts/oen.yaml", "Did you mean `parts/one.yaml`?"),
        ("parts", "`parts/*.yaml`"),
        ('"a\\0b"', "No file"),
    ],
)
def test_bad_include(folder, include, words):
    [finding] = errors(folder(include, parts__one=""))
    assert (finding.rule, finding.line, finding.column) == ("bad-value", 1, 10)
    assert words in f"{finding.message} {finding.help}"


def test_includes_cannot_loop(folder):
    [finding] = errors(folder("part.yaml", part="include: story.yaml"))
    assert (finding.rule, finding.help) == ("unknown-key", "Move `include` to the story's main file.")


@pytest.mark.parametrize("include", ["door/outside.yaml", "'*/*.yaml'", "alias.yaml", "'al*.yaml'"])
def test_a_link_cannot_lead_out(folder, include):
    path = folder(include)
    link(path.parent / "door", "..")
    link(path.parent / "alias.yaml", "../outside.yaml")
    [finding] = errors(path)
    assert "outside the story's folder" in finding.message


def test_links_that_loop_are_followed_once(folder):
    path = folder(f"['{'*/' * 30}p*.yaml', '**/p*.yaml']", part="states: {b: }")
    for name in "lmn":
        link(path.parent / name, ".")
    assert list(model_of(storyrunner.load(path)).states) == ["a", "b"]
