from collections.abc import Iterator

from storyrunner.checks.context import Context
from storyrunner.findings.finding import Finding
from storyrunner.findings.rule import Rule
from storyrunner.messages import ENGLISH, Catalogue
from storyrunner.messages.catalogue import WORDS, read_data, split_words
from storyrunner.messages.languages import SHIPPED
from storyrunner.model.story import ThingDef
from storyrunner.support.places import Place
from storyrunner.support.words import closest, code, series

_ARTICLES = ("the", "a")


def check(context: Context) -> Iterator[Finding]:
    model = context.model
    for state in model.states.values():
        if state.room and state.room.forms:
            yield from _unused(state.place, state.room.forms, {"to"})
    given = {form for thing in model.things.values() for form in thing.forms or ()}
    catalogue = Catalogue(model.language, model.messages)
    if not model.things or (catalogue.base == ENGLISH and not given):
        return
    articles = _articles(catalogue)
    for thing in model.things.values():
        forms = thing.forms or {}
        yield from _unused(thing.place, forms, {*catalogue.forms, *_ARTICLES})
        missing = sorted(given.intersection(catalogue.forms).difference(forms, _ARTICLES))
        if articles and not _has_article(thing, articles):
            missing[:0] = _ARTICLES
        if missing:
            names = series([*map(code, missing)], "or")
            message = f"{code(thing.id)} has no form {names}, so sentences will say just {code(thing.name)}."
            help = f"Give it `forms: {{{', '.join(f'{form}: …' for form in missing)}}}`."
            yield Finding(
                RULE.id, thing.place, message, help + " For a proper name, `article: none`." * ("a" in missing)
            )


def _articles(catalogue: Catalogue) -> tuple[str, ...]:
    """Each as a name would begin with it. None if the language has none, or makes them itself as English does."""
    if catalogue.base == ENGLISH or catalogue.base not in SHIPPED:
        return ()
    words = split_words(read_data(WORDS, f"{catalogue.base}.toml")[WORDS].get("the", ""))
    return tuple(word if word.endswith("'") else f"{word} " for word in words)


def _has_article(thing: ThingDef, articles: tuple[str, ...]) -> bool:
    is_given = thing.article is not None or any(form in _ARTICLES for form in thing.forms or ())
    return is_given or thing.name.lower().replace("’", "'").startswith(articles)


def _unused(place: Place, forms: dict[str, str], used: set[str]) -> Iterator[Finding]:
    for form in (form for form in forms if form not in used):
        meant = closest(form, sorted(used))
        help = f"Did you mean `{meant}`?" if meant else f"They use {series([*map(code, sorted(used))])}."
        yield Finding(RULE.id, place, f"No built-in sentence uses the form {code(form)}.", help)


RULE = Rule(
    id="name-forms",
    severity="warning",
    about="file",
    rank=147,
    summary="A thing lacks a form of its name that the built-in sentences need, or has one that none of them uses.",
    advice="Only English articles are worked out. In French, Spanish and German, give each thing "
    "`forms: {the: la lampe, a: une lampe}`, in German in the accusative. A proper name has `article: none`.",
    example="""
        language: fr
        items: {lampe: Vieille.}
        states:
          cour:
            items: [lampe]
            exits: {nord: fin}
          fin: {ending: win}
        """,
    check=check,
)
