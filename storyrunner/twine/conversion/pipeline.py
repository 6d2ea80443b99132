"""The steps that take a parsed Twine story to passages which a story can express, in their order."""

from collections import deque
from dataclasses import dataclass, replace

from storyrunner.support.graphs import reachable
from storyrunner.twine.conversion import queries
from storyrunner.twine.conversion.dead_code import with_own_temporaries, without_unreachable
from storyrunner.twine.conversion.dynamic_content import fix_when_drawn, settle_page
from storyrunner.twine.conversion.formulas import Formulas
from storyrunner.twine.conversion.header_and_footer import HeaderAndFooter, take_out_pages, what_it_does, what_it_shows
from storyrunner.twine.conversion.inlining import Inliner
from storyrunner.twine.conversion.lists import Lists
from storyrunner.twine.conversion.parsed_story import ParsedStory
from storyrunner.twine.conversion.queries import destinations
from storyrunner.twine.conversion.questions import TypedAnswers, ask_questions
from storyrunner.twine.conversion.routes import Bodies, Router
from storyrunner.twine.conversion.scope import TURNS, mentioned_in
from storyrunner.twine.conversion.timers import finish_before_leaving, run_timers
from storyrunner.twine.conversion.unset_variables import UnsetVariables
from storyrunner.twine.conversion.validation import Validator
from storyrunner.twine.conversion.variables import Variables
from storyrunner.twine.passages import Lost, Origin, Passage, Reason, Remark
from storyrunner.twine.syntax.markup import PARAGRAPH
from storyrunner.twine.terms import Const, Op, Term, Var, is_op, op, parts, shown, uses
from storyrunner.twine.traversal import all_terms, concatenated, contains, find, terms_read, transform, unshared
from storyrunner.twine.tree import Body, Goto, Include, Node, Set, Text, when

# Keys that no passage can have, for the bodies that are no passage's.
_STARTUP, _STATUS, _PAGE = "\nstartup", "\nstatus", "\npage "


@dataclass
class ConvertedPassage:
    passage: Passage
    body: Body
    number: int


def _is_redirect(node: Node) -> bool:
    """Harlowe's jump that takes no turn."""
    return isinstance(node, Goto) and node.origin.source.startswith("(redirect")


class Conversion:
    def __init__(self, parsed: ParsedStory) -> None:
        self.parsed = parsed
        self.notes: list[Lost | Remark] = []  # Those of the start-up and the status line, which belong to no state.
        self.start_values: dict[str, Const] = {}
        self._inliner = Inliner(parsed)
        self._counted = {visits.args[0] for visits in queries.operations(parsed.everything, "visits")}
        bodies = self._expand()
        shown_pages = take_out_pages(bodies, parsed.start.name, self._alone)
        bodies |= {_PAGE + name: text for name, (_, text) in shown_pages.items()}
        self._answers = TypedAnswers(concatenated(bodies.values()))
        bodies = {name: self._answers.convert(body) for name, body in bodies.items()}
        lists = Lists(concatenated(bodies.values()))
        bodies = {name: lists.convert(body) for name, body in bodies.items()}
        self._count_turns(bodies)
        router = Router(parsed, self._inliner.included - {parsed.start.name})
        routed = UnsetVariables(router.route(bodies), _STARTUP, parsed.start.name, parsed.is_harlowe).pages
        bodies = {name: routed[name] for name in (_STARTUP, *parsed.passages) if name in routed}
        self.left_to_play = router.left_to_play
        starting = self._start_up(bodies)
        self.pages: dict[str, ConvertedPassage] = {}
        self.texts: Bodies = {name: routed[name] for name in (_STATUS, *(_PAGE + name for name in shown_pages))}
        self.formulas = self._validate(bodies, starting)
        self.status = self.texts[_STATUS]
        self.side_pages = {name: (title, self.texts[_PAGE + name]) for name, (title, _) in shown_pages.items()}
        self.onward = {n: [t for t in destinations(page.body) if t in self.pages] for n, page in self.pages.items()}
        self.linked = set(reachable([parsed.start.name], self.onward.__getitem__))
        gotos = (goto for page in self.pages.values() for goto in find(page.body, Goto))
        targets = ((name, goto.origin) for goto in gotos for name in destinations([goto]) if name not in self.pages)
        self.broken_links = list(dict.fromkeys(targets))
        self.broken_targets = {name for name, _ in self.broken_links}
        tag_tests = (term for term in all_terms(parsed.everything) if uses(term, "tags"))
        self.tested_tags = {shown(part.value) for term in tag_tests for part in parts(term) if isinstance(part, Const)}
        self.unused_widgets = [w for name, w in parsed.widgets.items() if name not in self._inliner.widgets_used]

    def _expand(self) -> Bodies:
        parsed, expand = self.parsed, self._inliner.expand
        around = HeaderAndFooter(parsed)
        first_passages = parsed.parts["widget"] + parsed.parts["startup"]
        startup = [*parsed.first_values, *concatenated(parsed.trees[passage] for passage in first_passages)]
        bodies: Bodies = {_STARTUP: unshared(self._settled(expand(startup, parsed.start, not parsed.is_harlowe)))}
        bodies[_STATUS] = what_it_shows(unshared(run_timers(settle_page(expand(around.status, parsed.start)))))
        wanted = dict.fromkeys([*parsed.ordinary, parsed.start])
        pending = deque(wanted)
        while pending:
            passage = pending.popleft()
            page = expand([*around.before, *parsed.trees[passage], *around.after], passage)
            body = bodies[passage.name] = self._settled(page + what_it_does(expand(around.sidebar, passage)))
            # A header or a start-up passage is a state too if a link leads to it.
            for target in filter(None, map(parsed.passages.get, map(parsed.named, destinations(body)))):
                if target not in wanted:
                    wanted[target] = None
                    pending.append(target)
        return bodies | {_STARTUP: with_own_temporaries(bodies[_STARTUP], 0, Origin(parsed.start, 0, 0))}

    def _alone(self, name: str) -> Body:
        return self._settled(self._inliner.expand(self.parsed.trees[passage := self.parsed.passages[name]], passage))

    def _settled(self, body: Body) -> Body:
        """With all that happens on the page after it is drawn turned into links."""
        for jump in (node for node in find(queries.only(body, Goto), Goto) if "Engine.play" in node.origin.source):
            jump.origin.departs("SugarCube goes on to draw this passage over the next. Here the jump is simply made.")
        body = settle_page(fix_when_drawn(body))
        body = body if self.parsed.is_harlowe else finish_before_leaving(body, self._has_effects)
        return ask_questions(run_timers(body))

    def _has_effects(self, name: Term) -> bool:
        passage = self.parsed.passages.get(shown(name.value)) if isinstance(name, Const) else None
        return not passage or name in self._counted or contains(self.parsed.trees[passage], Set, Goto, Include)

    def _start_up(self, bodies: Bodies) -> Body:
        """Plain first values become start values. The rest happens on the first visit to the first passage."""
        starting: list[Node] = []
        rest: list[Node] = []
        touched: set[str] = set()
        for node in bodies.pop(_STARTUP):
            name = queries.written(node)
            # An array that is left by now stays behind wherever it stands.
            is_plain = all(isinstance(t, Const) or is_op(t, "list", "record", "unknown") for t in terms_read(node))
            if isinstance(node, Lost | Remark):
                self.notes.append(node)
            elif isinstance(node, Set) and name and name[0] == "$" and name not in touched and is_plain:
                starting.append(node)
            else:
                rest.append(node)
                touched |= queries.reads([node]) | queries.writes([node])
        if queries.has_words(rest) or not all(isinstance(node, Text) for node in rest):
            start = self.parsed.start
            for jump in find(rest if not self.parsed.is_harlowe and self._has_effects(Const(start.name)) else (), Goto):
                self.notes.append(Lost(Reason.UNLIKE, jump.origin, "Twine runs the first passage before it jumps."))
            if any(start.name in destinations(body) for body in bodies.values()):
                rest = [when(op("==", op("visits", Const(start.name)), Const(1)), rest, Origin(start, 0, 0))]
            bodies[start.name] = [*rest, PARAGRAPH, *bodies[start.name]]
        return starting

    def _count_turns(self, bodies: Bodies) -> None:
        jumps = list(find(self.parsed.everything, Goto))
        for jump in filter(_is_redirect, jumps if any(jump.target == Op("undo") for jump in jumps) else ()):
            jump.origin.departs("An undo leads back to this passage, where Twine goes back past it.")
        if any(TURNS.name in queries.reads(body) for body in bodies.values()):
            count = Set(TURNS, op("+", TURNS, Const(1)), Origin(self.parsed.start, 0, 0))
            back = replace(count, value=op("-", TURNS, Const(1)))
            for name in (name for name in bodies if name[0] != "\n"):
                bodies[name] = [count, *transform(bodies[name], lambda n: [back, n] if _is_redirect(n) else [n])]

    def _validate(self, bodies: Bodies, starting: Body) -> Formulas:
        for number, (name, body) in enumerate(bodies.items(), 1):
            passage = self.parsed.passages[name]
            body = with_own_temporaries(without_unreachable(body), number, Origin(passage, 0, 0))
            self.pages[name] = ConvertedPassage(passage, body, number)
        story = concatenated([starting, *(page.body for page in self.pages.values()), *self.texts.values()])
        touched = mentioned_in(find([*story, *self.notes, *self.parsed.set_aside], Lost))
        formulas = Formulas(Variables(story, touched, self._answers.bounds), set(self.pages))
        validator = Validator(formulas, self.parsed.is_harlowe, self.parsed.media)
        for page in self.pages.values():
            page.body = without_unreachable(validator.validate(page.body, page.number))  # More tests are settled now.
        for node in validator.validate(starting, 0):
            if isinstance(node, Set) and isinstance(node.target, Var) and isinstance(node.value, Const):
                self.start_values[node.target.name] = node.value
            elif isinstance(node, Lost):
                self.notes.append(node)
        self.texts = {name: validator.validate(body, 0) for name, body in self.texts.items()}
        self.notes += queries.notes(concatenated(self.texts.values()))
        touched |= mentioned_in(find(concatenated(page.body for page in self.pages.values()), Lost))
        self.maybe_changed = {name for name in formulas.variables.all if touched & {*queries.wholes(name)}}
        formulas.naming = True
        return formulas
