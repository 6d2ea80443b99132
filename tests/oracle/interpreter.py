"""What a move does: the exact chance of everything that can follow it.

Between two waits the story is a Markov chain of points. A point holds a list of tasks, each a method
of `Interpreter` with its arguments. A task returns (chance, point) for all that can happen next.
"""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from tests.oracle.expressions import distribution, nodes
from tests.oracle.menu import Menus
from tests.oracle.situation import FAULT, NEVER_WAITS, Frozen, Situation, TooBig
from tests.oracle.story import Event, Story
from tests.oracle.view import View

ANSWER = "Robin"  # what the player is taken to type for a text that is none of the words it is compared with
MOST_REMEMBERED = 8


class Result(NamedTuple):
    outcome: Situation | str  # or FAULT, or NEVER_WAITS
    entered: frozenset  # the states entered on the way
    lucky: bool  # whether the move itself drew on luck, before wanderers and `every_turn`
    after_turn: bool  # whether those had begun


class Move(NamedTuple):
    line: str | None
    tidying: bool  # a built-in drop, put or close, which the random reader never picks
    option: Event | None  # the option or exit, unless it is another built-in move
    results: dict  # Result -> chance
    answer: int | str | None = None  # what the player types after the line, if it asks
    share: Fraction | int = 1  # the random reader's chance of that answer

    @property
    def outcomes(self):
        """Situation, FAULT or NEVER_WAITS -> chance."""
        chances = {}
        for result, chance in self.results.items():
            chances[result.outcome] = chances.get(result.outcome, 0) + Fraction(chance)
        return chances


class Point(NamedTuple):
    now: Situation
    tasks: tuple
    turn_due: bool  # wanderers and `every_turn` have yet to follow this move
    entered: frozenset
    lucky: bool = False

    def first(self, *tasks, now=None):
        """Do these tasks before the others."""
        return self._replace(now=now or self.now, tasks=tasks + self.tasks)

    def only(self, *tasks, now=None):
        """Do these tasks, and forget the others."""
        return self._replace(now=now or self.now, tasks=tasks)

    def stop(self, outcome):
        return Result(outcome, self.entered, self.lucky, not self.turn_due)

    def drawing(self, *expressions, chance=1):
        """The same point, marked if it rolls dice in these, or has such a chance."""
        has_dice = any(node[0] == "dice" for expression in expressions for node in nodes(expression))
        return self._replace(lucky=True) if self.turn_due and (has_dice or 0 < chance < 1) else self


def surely(point):
    return [(1, point)]


def trying(events):
    return [("try_event", event) for event in events]


class Interpreter:
    def __init__(self, data, most_points=20_000):
        """One move that passes through more than `most_points` points raises TooBig."""
        self.story = Story(data)
        self.menus = Menus(self.story)
        self.most_points = most_points
        # Many moves pass through the same points.
        self.advance = lru_cache(maxsize=20_000)(self.advance)
        # Paths of events, gathered over all calls of start() and moves().
        self.tried = set()
        self.fired = set()

    def start(self):
        """The opening, as a move with no line."""
        story = self.story
        blank = Situation(
            state=None,
            ending=None,
            values=Frozen(story.values),
            visits=Frozen(dict.fromkeys(story.visit_caps, 0)),
            spent=frozenset(),
            remembered=(),
            room=None,
            places=Frozen(story.places),
            closed=frozenset(id for id, thing in story.things.items() if thing.closed),
        )
        point = Point(blank, (("enter", story.start),), False, frozenset())
        return Move(None, False, None, self.settle(point))

    def moves(self, situation):
        if situation.ending:
            return []
        moves = []
        for choice in self.menus.choices(situation):
            tasks = [("pick", choice.option)] if choice.option else trying(filter(None, [choice.talk]))
            asked = choice.option and choice.option.ask
            answers = self.answers(asked) if asked else [None]
            for answer in answers:
                now = choice.after._replace(values=choice.after.values.but({asked: answer} if asked else {}))
                results = self.settle(Point(now, (*tasks, ("step_three",)), True, frozenset()))
                moves.append(
                    Move(choice.line, choice.tidying, choice.option, results, answer, Fraction(1, len(answers)))
                )
        return moves

    def load(self, situation, mends):
        """All that can come of loading a save that has been carried over, and is from before these mends."""
        outcomes = {situation}
        for tasks in [*((("try_event", mend), ("stay",)) for mend in mends), (("step_three",),)]:
            going = {now for now in outcomes if isinstance(now, Situation)}
            if tasks[0][0] == "try_event":
                going = {now for now in going if not self.story.states[now.state].ending}
            results = (result for now in going for result in self.settle(Point(now, tasks, False, frozenset())))
            outcomes = outcomes - going | {result.outcome for result in results}
        return outcomes

    def answers(self, name):
        if name in self.story.ranges:
            least, most = self.story.ranges[name]
            return range(least, most + 1)
        return [ANSWER, *sorted(word for word in self.story.words.get(name, ()) if word.strip()[:1] not in "/／")]

    def holds(self, condition, situation):
        return View(self.story, situation).holds(condition)

    def settle(self, first):
        """Result -> chance: list the points after `first`, then take them out of the chain one by one."""
        points, numbers = [None, first], {first: 1}  # number 0 is a source that nothing leads to
        rows, sources = {0: {1: 1}}, {1: {0}}
        for number, point in enumerate(points):
            if not isinstance(point, Point):
                continue
            row = rows[number] = {}
            for chance, after in self.advance(point):
                target = numbers.setdefault(after, len(points))
                if target == len(points):
                    points.append(after)
                row[target] = row[target] + chance if target in row else chance
                sources.setdefault(target, set()).add(number)
            if len(points) > self.most_points:
                raise TooBig

        for number in list(rows)[1:]:
            row = rows.pop(number)
            again = row.pop(number, 0)
            if again == 1:
                stuck = points[number].stop(NEVER_WAITS)
                row = {numbers.setdefault(stuck, len(points)): 1}
                points.append(stuck)
            elif again:
                row = {target: chance / (1 - again) for target, chance in row.items()}
            for source in rows.keys() & sources[number]:
                into = rows[source]
                share = into.pop(number)
                for target, chance in row.items():
                    both = share if chance == 1 else chance if share == 1 else share * chance
                    into[target] = into[target] + both if target in into else both
                    sources.setdefault(target, set()).add(source)
        return {points[number]: chance for number, chance in rows[0].items()}

    def advance(self, point):
        """Do tasks until luck has a say. Stop now and then regardless, so that a loop is seen."""
        for _ in range(30):
            (task, *arguments), rest = point.tasks[0], point.tasks[1:]
            branches = getattr(self, task)(point.only(*rest), *arguments)
            branches = [branch for branch in branches if branch[0]]
            point = branches[0][1]
            if len(branches) > 1 or isinstance(point, Result):
                break
        return branches

    # States

    def dying(self, now, state_id):
        return self.story.has_health and now.values["health"] <= 0 and state_id != "death"

    def die(self, point):
        return surely(point.only(("enter", "death"), now=point.now._replace(remembered=())))

    def enter(self, point, id):
        state = self.story.states[id]
        if self.dying(point.now, id) and not state.ending:
            return self.die(point)
        now = point.now._replace(state=id, menu=None)
        if state.is_room:
            now = now._replace(room=id, remembered=())
        if id in now.visits:
            count = min(now.visits[id] + 1, self.story.visit_caps[id])
            now = now._replace(visits=now.visits.but({id: count}))
        tasks = (("apply", state.effects), *trying(state.events), ("step_three",))
        return surely(point._replace(now=now, tasks=tasks, entered=point.entered | {id}))

    def resume(self, point, id, menu):
        if self.dying(point.now, id):
            return self.die(point)
        room = id if self.story.states[id].is_room else point.now.room
        return surely(point.only(("step_three",), now=point.now._replace(state=id, menu=menu, room=room)))

    def stay(self, point):
        return surely(point.stop(point.now))

    def step_three(self, point):
        story, now = self.story, point.now
        state = story.states[now.state]
        if state.ending:
            return surely(point.stop(now._replace(ending=state.ending)))
        waiting = now.menu or state
        if not any(map(View(story, now).is_open, waiting.options)):
            if waiting.to is not None:
                return surely(point.only(("enter", waiting.to)))
            if now.menu:
                return surely(point.only(("step_three",), now=now._replace(menu=None)))
        if self.dying(now, now.state):
            return self.die(point)
        if not point.turn_due:
            return surely(point.stop(now))
        wandering = [("wander", id) for id, thing in story.things.items() if thing.wander_among]
        tasks = (*(wandering if state.is_room else ()), *trying(story.every_turn), ("step_three",))
        return surely(point._replace(tasks=tasks, turn_due=False))

    def wander(self, point, id):
        thing, now = self.story.things[id], point.now
        others = [("room", room) for room in thing.wander_among if ("room", room) != now.places[id]]
        if now.places[id][0] != "room" or not others:
            return surely(point)
        each = Fraction(thing.wander_chance, len(others))
        goes = [(each, point.first(now=now._replace(places=now.places.but({id: room})))) for room in others]
        return [*goes, (1 - thing.wander_chance, point)]

    # Options and events

    def pick(self, point, option):
        point, now = point.drawing(chance=option.chance), _spend(point.now, option)
        if now.menu and option in now.menu.options:
            now = now._replace(menu=None)
        failure = trying(option.otherwise)
        if option.to_on_failure is not None:
            failure.append(("enter", option.to_on_failure))
        return [
            (option.chance, point.first(("happen", option), now=now._replace(menu=option) if option.options else now)),
            (1 - option.chance, point.first(*failure, now=now)),
        ]

    def try_event(self, point, event):
        if isinstance(event, str):
            event = self.story.named[event]
        self.tried.add(event.path)
        point = point.drawing(event.condition, chance=event.chance)
        fails = point.first(*trying(event.otherwise))
        if event.path in point.now.spent:
            return surely(fails)
        holds = distribution(event.condition, View(self.story, point.now).lookup)
        fires, faults = holds.get(True, 0) * event.chance, holds.get(None, 0)
        return [
            (fires, point.first(("fire", event))),
            (faults, point.stop(FAULT)),
            (1 - fires - faults, fails),
        ]

    def draw(self, point, arms):
        self.tried.update(arm.path for arm in arms)
        point = point.drawing(chance=0.5)
        able = [arm for arm in arms if arm.path not in point.now.spent and self.holds(arm.condition, point.now)]
        total = sum(arm.weight for arm in able)
        return [(Fraction(arm.weight, total), point.first(("fire", arm))) for arm in able] or surely(point)

    def fire(self, point, event):
        self.fired.add(event.path)
        return self.happen(point.first(now=_spend(point.now, event)), event)

    def happen(self, point, event):
        # No task is added for what is absent, so that a chain back into itself does not pile them up.
        tasks = [("draw", event.one_of)] if event.one_of else []
        tasks += trying(event.then)
        if (event.to is not None and not event.options) or event.call is not None or event.returns:
            tasks.append(("leave", event))
        return self.apply(point.first(*tasks), event)

    def apply(self, point, event):
        if not event.writes and not event.moves:
            return surely(point)
        point = point.drawing(*(expression for _, expression in event.writes))
        now, before = point.now, View(self.story, point.now)
        branches, ways = [], [(1, {})]
        for name, expression in event.writes:
            values = distribution(expression, before.lookup)
            least, most = self.story.limits.get(name, (None, None))
            for value in [value for value in values if None not in (value, least) and not least <= value <= most]:
                values[None] = values.get(None, 0) + values.pop(value)
            if None in values:
                branches.append((values.pop(None) * sum(chance for chance, _ in ways), point.stop(FAULT)))
            ways = [
                (chance * share, {**changes, name: self.clamp(name, value)})
                for chance, changes in ways
                for value, share in values.items()
            ]
        places = now.places.but({thing: before.place(place) for thing, place in event.moves})
        for chance, changes in ways:
            branches.append((chance, point.first(now=now._replace(values=now.values.but(changes), places=places))))
        return branches

    def clamp(self, name, value):
        if name not in self.story.ranges:
            return value
        least, most = self.story.ranges[name]
        return max(least, min(most, value))

    def leave(self, point, event):
        now = point.now
        if event.returns:
            if not now.remembered:
                return surely(point.stop(FAULT))
            task = now.remembered[-1] if event.to is None else ("enter", event.to)
            return surely(point.only(task, now=now._replace(remembered=now.remembered[:-1])))
        if event.call is not None:
            if len(now.remembered) == MOST_REMEMBERED:
                return surely(point.stop(FAULT))
            place = ("resume", now.state, now.menu) if event.to is None or event.options else ("enter", event.to)
            now = now._replace(remembered=(*now.remembered, place))
            return surely(point.only(("enter", event.call), now=now))
        return surely(point.only(("enter", event.to)))


def _spend(now, event):
    return now._replace(spent=now.spent | {event.path}) if event.once else now
