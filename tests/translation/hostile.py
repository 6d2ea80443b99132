"""A generated story is played beside a generated translation, which does its best to change the story's course."""

import json
import random
from itertools import islice

from storyrunner.core.moves import offers
from storyrunner.core.serialisation import dumps, loads
from storyrunner.core.steps import Wait
from storyrunner.findings.finding import StoryError
from storyrunner.parser.outcomes import Move
from storyrunner.runtime.playthrough import Playthrough
from storyrunner.story import model_of, program_of
from tests.helpers import CASES, STORIES
from tests.oracle.generate import EXTRAS_FROM, generate
from tests.translation.catalogues import Project

LANGUAGES = ("es", "de", "fr", "ja", "ru", "ar", "en-GB")
WORLDS = [STORIES / "manor.yaml", STORIES / "house.yaml", *sorted((CASES / "languages").glob("*.yaml"))]
TRAPS = (
    *(
        " ",
        "|",
        "1",
        "2",
        "undo",
        "menu",
        "look",
        "north",
        "go north",
        "norte",
        "take all",
        "anything else",
        "the",
        "it",
    ),
    *("any direction", "a, b. c then d", "/quit", "\x1b[2J", "</script>", "*", "{", "}}", '{""}', "{if true}", "{end}"),
    *("{nobody}", "{1 / 0}", "{1 % (1 - 1)}", "{d6}", "{won()}", "{visits(gate)}", "{has(nothing)}", "{meter(1)}"),
    *("{cycle: a | b}", "{shuffle: | }", "{sequence: a | {random: b | c}}", "{plural 2: a}", "{plural 2: a | b}"),
    *("{thing}", "{thing:dative}", "{thing:the capital}", "{4611686018427387904 * 4}", "{if true}" * 30, "x\n\ny"),
)


def translator(luck, story, sources):
    """Some words are the story's own, from other places, since those are the likeliest to be mistaken."""
    names = [*model_of(story).variables, *model_of(story).formulas] or ["nobody"]
    typed = [part for source in sources if len(source) < 40 for part in source.split(" | ")]
    malice = luck.choice((0, 0.3, 1))

    def words(entry):
        if luck.random() >= malice:
            return luck.choice(("", *[entry.source.replace("e", "é", "{" not in entry.source)] * 4))
        name = luck.choice(names)
        inserts = (f"{{{name}}}", f"{{6 / {name}}}", f"{{if {name}}}x{{end}}", f"{{capital({name})}}")
        return luck.choice(luck.choice((TRAPS, inserts, typed, typed, [" | ".join(luck.sample(typed * 2, 2))])))

    return words


def moves_of(play):
    wait = play.situation.step
    present = offers(play.program, wait) if isinstance(wait, Wait) else ()
    return {number: offer for number, offer in enumerate(present) if play.situation.can(offer)}


def line_for(play, offer):
    """None if nothing can be typed for it. A line that is only tried changes nothing."""
    for play.lists_everything in (False, True):
        play.reply([])
        line = play.line_for(offer)
        made = list(islice(play.dispatcher.understand(line, play.menu), 2))
        play.dispatcher.forget()
        if made == [Move(offer)]:
            return line
    return None


def compare(seed, folder, moves=12):
    """Raises AssertionError if the translation makes a difference. One story in five is a world that was written."""
    luck = random.Random(seed)
    if seed % 5 == 4:
        path = luck.choice(WORLDS)
        text, languages = path.read_text(encoding="utf-8"), [each for each in LANGUAGES if each != path.stem]
    else:
        text, languages = json.dumps(generate(seed + EXTRAS_FROM * (seed % 2))), LANGUAGES
    project = Project(folder, text, luck.choice(languages))
    story = project.story
    project.fill(translator(luck, story, [entry.source for entry in project.entries] or ["nothing"]))
    programs = program_of(story), program_of(story.translated(project.language))
    project.po.unlink()
    assert programs[0].slots == programs[1].slots
    assert dumps(loads(dumps(programs[1]))) == dumps(programs[1])
    try:
        original = Playthrough(programs[0], seed)
    except StoryError:
        return
    translated = Playthrough(programs[1], seed)
    worded = [name for name, variable in model_of(story).variables.items() if variable.free]
    for _ in range(moves):
        saves = [json.loads(play.save()) for play in (original, translated)]
        for save in saves:
            save["values"].update(dict.fromkeys(worded))
        assert saves[0] == saves[1]
        ours, theirs = moves_of(original), moves_of(translated)
        assert ours.keys() == theirs.keys()
        lines = {at: (line, line_for(translated, theirs[at])) for at in ours if (line := line_for(original, ours[at]))}
        assert [line for line, translation in lines.values() if not translation] == [], "These cannot be typed."
        for idle in ("/look", "/help"):
            translated.send(idle)
        if not lines:
            break
        at = luck.choice(list(lines))
        for play, offer in ((original, ours[at]), (translated, theirs[at])):
            play.send(line_for(play, offer))
            if play.asked:
                slot = play.program.slots[offer.ask]
                answers = [str(slot.high)] if slot.kind == "number" else programs[0].answers.get(offer.ask, ())
                play.send(random.Random(original.seed + at).choice([*filter(None, answers)] or ["zzz"]))
        assert bool(original.fault) == bool(translated.fault)
        if luck.random() < 0.2 and not original.asked:
            saved = translated.save(), original.save()
            original, translated = (
                Playthrough(program, saved=text) for program, text in zip(programs, saved, strict=True)
            )
