"""The page's own words, and a story's translations in it."""

import re
from pathlib import Path

import pytest

import storyrunner
from storyrunner.messages.catalogue import originals, shipped
from tests.publish.chromium import PHONE, expect
from tools.build_page import WEB, sources

STORY = """
title: The Well
intro: Long ago.
vars: {roll: 0}
states:
  top: {set: {roll: d1000}, text: "Depth {roll}.", options: {Lean over: top, Leave: home}}
  home: {title: Home, text: Tea., ending: win}
  death: {ending: lose}
"""
WORDS = {
    "es": {
        "The Well": "El pozo",
        "Long ago.": "Hace mucho.",
        "Depth {roll}.": "Hondura {roll}.",
        "Lean over": "Asomarse",
    },
    "he": {"The Well": "הבאר", "Depth {roll}.": "עומק {roll}."},
    "zh-Hans": {"The Well": "深井"},
    "zh-Hant": {"The Well": "古井"},
}


@pytest.fixture
def translated(site, command, write):
    write({"well.yaml": STORY})
    for language, words in WORDS.items():
        command("translate", "well.yaml", language)
        (file,) = Path().glob(f"well.{language.replace('-', '?')}.po")
        text = file.read_text(encoding="utf-8")
        for original, translation in words.items():
            text = text.replace(f'msgid "{original}"\nmsgstr ""', f'msgid "{original}"\nmsgstr "{translation}"')
        file.write_text(text, encoding="utf-8")
    assert command("publish", "well.yaml", "-o", "tale.html").status == 0
    return site


def test_the_page_and_its_catalogue_agree():
    source = sources()["page.js"] + (WEB / "page" / "page.html").read_text(encoding="utf-8")
    quoted = set(re.findall(r'["$]([\w.]+)(?=["<])', source))
    assert {id for id in shipped("en", "page") if id.removeprefix("page.") not in quoted} == set()
    named = re.findall(r'(?:say\(|data-say=|data-label=)"([\w.]+)"', source)
    assert {name if "." in name else f"page.{name}" for name in named} <= originals().keys()


def test_the_reader_changes_language_at_any_point(translated):
    game = storyrunner.Game(storyrunner.loads(STORY), seed=3)
    rolls = [game.turn.values["roll"], *(game.send("1").values["roll"] for _ in range(2))]
    translated.run_first("Object.defineProperty(navigator, 'languages', {value: ['it', 'es-MX', 'en']})")
    reader = translated.open("tale.html?seed=3").shows("Hace mucho.").shows("El pozo", "h1")
    expect(reader["html"]).to_have_attribute("lang", "es")

    def switch(name):
        reader["#open-menu"].click()
        reader["#language"].select_option(label=name)
        return reader.keys("Escape")

    switch("English").shows("Long ago.").shows(f"Depth {rolls[0]}.").press("Lean over")
    switch("Español").shows(f"Hondura {rolls[1]}.").press("Asomarse").shows(f"Hondura {rolls[2]}.")
    reader["#undo"].click()
    reader.shows(f"Hondura {rolls[1]}.")
    switch("עברית").reload().shows(f"עומק {rolls[1]}.")
    expect(reader["html"]).to_have_attribute("dir", "rtl")
    expect(reader.button("Lean over").locator("span")).to_have_css("direction", "ltr")
    assert reader["#open-menu"].bounding_box()["x"] < reader["#undo"].bounding_box()["x"]
    assert reader.go("?lang=zh-TW").tab.title() == "古井"


@pytest.mark.parametrize("language", ["fr", "es", "de", "ja"])
def test_a_shipped_language_shows_no_english_and_fits_a_small_phone(site, language):
    story = "{title: α, author: β, health: 1, items: {γ: }, states: {δ: {items: γ, options: [ε]}, ε: {ending: win}}}"
    reader = site.publish(f"{{language: {language}, {story[1:]}").open(viewport=PHONE | {"width": 320})
    assert reader.tab.evaluate("document.documentElement.scrollWidth") == 320
    reader.keys("1")["#open-saves"].click()
    reader["#save"].click()
    reader.keys("Escape")["#open-menu"].click()
    texts = reader["body :not(script, noscript, :has(*))"].all_text_contents()
    own = {each for folder in ("", "page") for each in shipped(language, folder).values() if isinstance(each, str)}
    english = {each for each in originals().values() if isinstance(each, str)} - own
    assert len(set(texts) & own) > 20
    assert set(texts) & english == set()
