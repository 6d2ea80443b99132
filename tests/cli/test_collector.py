"""Commands keep the garbage collector out of the way, but must not keep what it would have freed."""

import gc
import weakref

from storyrunner.cli import check

STORY = "states: {a: {text: Here., options: [a, b]}, b: {text: Done., ending: win}}"


def test_stories_checked_in_turn_are_freed_in_turn_and_the_collector_is_left_working(command, write, monkeypatch):
    class Tag:
        pass

    tags, alive_at_each_start = [], []

    def read(path, real=check.read_draft):
        alive_at_each_start.append(sum(tag() is not None for tag in tags))
        tag = Tag()
        # Like a compiled story, it is large and refers to itself.
        tag.parts = [tag, *([] for _ in range(10_000))]
        tags.append(weakref.ref(tag))
        return real(path)

    write({f"{name}.yaml": STORY for name in "abcd"})
    monkeypatch.setattr(check, "read_draft", read)
    assert command("check", "--jobs", 1, ".").status == 0
    assert alive_at_each_start == [0, 0, 0, 0]
    assert gc.isenabled()
    gc.collect()
    assert [tag() for tag in tags] == [None] * 4
