import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

import storyrunner
from storyrunner.manuscript.proofing import proofing_copy
from tests.core.round_trips import BUNDLED, as_data, story_from
from tests.helpers import story
from tests.oracle.generate import EXTRAS_FROM

EVERYTHING = Path(__file__).with_name("everything.yaml")


class Copy(HTMLParser):
    def __init__(self, loaded):
        super().__init__()
        self.source, self.tags, self.text = proofing_copy(loaded), [], ""
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def strings_in(text):
    """The words of a text of the core's JSON."""
    if isinstance(text, str):
        yield text
    elif isinstance(text, list):
        for each in text[1:] if text[:1] in (["if"], ["const"]) else text:
            yield from strings_in(each)
    elif isinstance(text, dict):
        for key in text.keys() - {"written", "order", "clock", "format", "kind"}:
            yield from strings_in(text[key])


def headings(text):
    return re.findall(r"<h[23][^>]*>(?:<span.*?</span> )?(.*?)</h", proofing_copy(story(text)))


@pytest.mark.parametrize("source", [EVERYTHING, *BUNDLED, *range(EXTRAS_FROM, EXTRAS_FROM + 24)], ids=str)
def test_no_text_of_the_core_is_missing_and_every_link_is_live(source):
    loaded = story_from(source)
    copy = Copy(loaded)
    assert [words for words in strings_in(as_data(loaded)["texts"]) if words not in copy.text] == []
    ids = [attributes["id"] for _, attributes in copy.tags if "id" in attributes]
    assert len(ids) == len(set(ids))
    assert {attributes["href"] for tag, attributes in copy.tags if tag == "a"} <= {f"#{id}" for id in ids}


def test_every_key_that_holds_words_is_shown():
    written = set(re.findall(r"\bw[a-z]+", EVERYTHING.read_text().partition("\n")[2])) - {"win", "wpinch"}
    text = Copy(storyrunner.load(EVERYTHING)).text
    assert len(written) > 55
    assert {word for word in written if word not in text} == set()


def test_conditions_stand_in_the_margin_beside_their_words():
    source = proofing_copy(storyrunner.load(EVERYTHING))
    rows = {words: notes for notes, words in re.findall(r'"notes">([^<]*)</div><p[^>]*>(\w+)', source)}
    assert rows["wwhen"] == "if coins == 1"
    assert rows["wotherwise"] == rows["wmiss"] == "otherwise"
    assert rows["wanother"] == "variation 2 of 2"
    assert rows["wevent"] == "chance 25%"
    assert rows["wlabel"].startswith("if coins &gt;= 1; set mood: “wangry”")
    assert rows["wlocked"] == "if locked"


def test_a_state_follows_one_that_leads_to_it_and_otherwise_the_writers_order_holds():
    assert headings("""
        start: gate
        events: {rain: {text: Rain.}}
        states:
          end: {ending: win}
          lost: {ending: lose}
          left: {events: rain, to: end}
          gate: {options: [right, left]}
          right: {to: end}
    """) == ["gate", "left", "rain", "end", "right", "lost"]


def test_the_states_of_a_chapter_stand_together():
    assert headings("""
        states:
          a: {chapter: One, to: b}
          b: {chapter: Two, to: c}
          c: {chapter: One, ending: win}
    """) == ["One", "a", "c", "Two", "b"]


def test_text_stays_text_and_nothing_is_loaded():
    evil = "</title></p><script>alert(1)</script><img src=//x onerror=y>\x1b"
    data = {
        "title": evil,
        "author": evil,
        "vars": {"word": evil},
        "items": {evil: {"aliases": [evil], "article": evil}},
        "states": {
            evil: {
                "chapter": evil,
                "text": [evil, {"image": evil, "alt": evil}, f"{{if word == '{evil}'}}{{word}}{{end}}"],
                "items": [evil],
                "exits": {evil: {"to": evil, "command": [evil], "if": f"word == '{evil}'", "type": evil}},
            }
        },
    }
    copy = Copy(storyrunner.loads(json.dumps(data)))
    assert {tag for tag, _ in copy.tags}.isdisjoint({"script", "img", "link"})
    assert copy.text.count(evil[:-1]) > 12
    assert "\x1b" not in copy.source
    policy = next(attributes["content"] for _, attributes in copy.tags if "http-equiv" in attributes)
    assert re.fullmatch(r"default-src 'none'; style-src 'sha256-\S+'", policy)


def test_a_state_outside_the_chapters_says_so():
    text = "states: {a: {chapter: One, to: b}, b: {ending: win}}"
    assert Copy(story(text)).text.count("in no chapter") == 1
    assert "in no chapter" not in Copy(story(text.replace("chapter: One, ", ""))).text


def test_a_story_in_hebrew_runs_right_to_left():
    copy = Copy(story("language: he\nstates: {a: {options: [b]}, b: {ending: win}}"))
    assert copy.tags[0] == ("html", {"lang": "he", "dir": "rtl"})
    assert "←" in copy.text and "→" not in copy.text
