"""Carries out a program's primitive actions, as orders in the programs' layer."""

import math
from collections.abc import Mapping
from typing import NamedTuple, TypeVar

import numpy as np

from ...motion.styles import parse_blend
from ...orders.arbitration import Rank
from ...orders.order import Order, Status
from ...orders.verb import Ends, Needs, Verb
from ...orders.verbs import VERBS
from ...vocabulary.things import NOTHING
from ...world.clips import NO_CLIP
from ...world.clock import STEP
from ...world.feelings import CALM, FEELINGS, HELD, Feeling
from ...world.messages import OffbookError
from ...world.speech import loudness_of
from ...world.spelling import nearest_spelling, plain
from ...world.stage import Shape
from ...world.take import Speech
from .commanding import command
from .language import Action, Value, Vector, show
from .senses import Senses
from .words import (
    ABOUT_A_PLACE,
    ABOUT_A_THING,
    ACTED,
    IN_A_STYLE,
    JOURNEYS,
    ON_ITS_OWN,
    STANDING,
    TIMED,
    Misuse,
)

Known = TypeVar("Known")
NO_INTENTION = ("", "")
LOST_AFTER = 0.6  # seconds out of sight, after which it cannot go on steering by a thing
PASSING = 0.5  # seconds short of a point, at which it goes on to the next
BITE = 1.5  # times the distance at which two bodies touch, nose to tail


class Refusal(Exception):
    """Says why an action cannot be done just now."""


class Task(NamedTuple):
    action: Action
    until: float = math.inf
    tracks: int = NOTHING
    """The entity that it has to keep in sight."""
    point: Vector | None = None


class Doer:
    def __init__(self, senses: Senses) -> None:
        self._senses, self._cast, self._row = senses, senses.cast, senses.knowledge.row
        self._rows = np.array([self._row])
        self._layer = senses.view.layer(Rank.PROGRAM)
        self._gesture_until = math.inf
        self.intention = NO_INTENTION
        """What the plan in hand is for, in words, and the name of whom or what it concerns."""
        self.calls: list[tuple[str, int]] = []
        """Words called, each with the entity that it is about, for the mind to pass on."""

    def begin(self, action: Action) -> Task | None:
        """Nothing is returned for what takes no time."""
        name, arguments, now = action.name, action.arguments, self._senses.view.now
        task = Task(action, now + _seconds(arguments[-1]) if name in TIMED else math.inf)
        if name in ABOUT_A_PLACE:
            return self._go(task, ABOUT_A_PLACE[name], arguments[0])
        if name in ABOUT_A_THING:
            return self._pursue(task, Order(ABOUT_A_THING[name].number), self._known(arguments[0]))
        match name, arguments:
            case "wait" | "wander" | "drop", _:
                self._give(Order(ON_ITS_OWN[name].number))
            case "play", (clip, _):
                self._give(STANDING)
                self._gesture(clip, task.until)
            case "moveIn", (style, thing, _):
                order = IN_A_STYLE._replace(blend=self._blend(style))
                if thing is not None:
                    return self._pursue(task, order, self._known(thing))
                self._give(order)
            case "act", (what, thing):
                order = Order(_named(what, ACTED, "an action").number)
                if thing is not None:
                    return self._pursue(task, order, self._known(thing))
                self._give(order)
            case "say", (words,):
                return self._say(task, show(words))
            case _:
                self._do_at_once(action)
                return None
        return task

    def status(self, task: Task, goes_on: bool) -> Status:
        """`goes_on` says that another journey follows, so it need not stop at the end of this."""
        senses, now = self._senses, self._senses.view.now
        if now + STEP / 2 >= task.until:
            return Status.DONE
        if self._layer.status[self._row] != Status.RUNNING:
            return Status(self._layer.status[self._row])
        if task.tracks != NOTHING and now - senses.knowledge.last_seen(task.tracks) > LOST_AFTER:
            return Status.DONE if task.action.name == "flee" else Status.FAILED
        if goes_on and task.point is not None and task.action.name in JOURNEYS:
            things = self._cast.things
            speed = math.hypot(*things.velocity[self._row])
            left = math.dist(task.point[:2], things.position[self._row, :2])
            if left < PASSING * speed + things.radius[self._row]:
                return Status.DONE
        return Status.RUNNING

    def end_gesture_if_due(self) -> None:
        if self._senses.view.now + STEP / 2 >= self._gesture_until:
            self._layer.gesture[self._row], self._gesture_until = NO_CLIP, math.inf

    def let_go(self) -> None:
        """Hand the character back to its goals and its table."""
        self._layer.release(self._rows)
        self._layer.gaze[self._row] = NOTHING

    def _do_at_once(self, action: Action) -> None:
        view = self._senses.view
        match action:
            case "gesture", (clip, seconds):
                self._gesture(clip, view.now + _seconds(seconds))
            case "lookAt", (thing,):
                self._layer.gaze[self._row] = NOTHING if thing is None else self._known(thing)
            case "call", (word, thing):
                about = self._row if thing is None else self._known(thing)
                self.calls.append((plain(show(word)), about))
            case "feel", (what, strength):
                name = _named(what, {each: each for each in (CALM, *FEELINGS)}, "a feeling")
                if type(strength) not in (int, float) or not 0 <= strength <= 1:
                    raise Misuse("a strength from 0 to 1 last")
                view.log.add(Feeling(self._row, name, view.step, view.step + HELD, float(strength)))
            case "intend", (words, thing):
                if thing is not None and self._cast.entities.get(thing, self._row) == self._row:
                    raise Misuse("someone or something else in the scene, or none, last")
                self.intention = " ".join(show(words).split()), thing or ""
            case "eat", (thing,):
                self._eat(self._known(thing))
            case "command", (group, what, where):
                self._command(group, what, where)

    def _command(self, group: Value, what: Value, where: Value) -> None:
        point = where if isinstance(where, Vector) else None
        about = NOTHING if where is None or point is not None else self._known(where)
        command(self._senses.view, group, what, about, point)

    def _known(self, thing: Value) -> int:
        if thing not in self._cast.entities:
            raise Misuse("something in the scene")
        if self._cast.entities[thing] not in self._senses.knowledge.sightings:
            raise Refusal(f"it does not know where {thing} is")
        return self._cast.entities[thing]

    def _go(self, task: Task, verb: Verb, where: Value) -> Task:
        bodies, knowledge = self._senses.view.bodies, self._senses.knowledge
        speed = float(bodies.top_speed[self._row]) if task.action.name == "runTo" else 0.0
        order = Order(verb.number, speed=speed)
        if not isinstance(where, Vector):
            entity = self._known(where)
            in_sight = entity in knowledge.in_view or not self._may_have_moved(entity)
            if in_sight:
                return self._pursue(task, order, entity)
            where = knowledge.sightings[entity].position
        if not all(isinstance(part, int | float) and math.isfinite(part) for part in where):
            raise Misuse("an exact point, such as the middle() of an interval")
        self._give(order._replace(is_trial=True, by_point=task.action.name == "throw"), point=where)
        return task._replace(point=where)

    def _may_have_moved(self, entity: int) -> bool:
        cast = self._cast
        return bool(cast.may_move[entity] and not cast.is_mark[entity] and not cast.is_prop[entity])

    def _pursue(self, task: Task, order: Order, entity: int) -> Task:
        target, verb = self._cast.things.target(entity), VERBS[order.verb]
        if verb.needs == Needs.CURVE and not (target and target.shape == Shape.CURVE):
            raise Misuse("a curve")
        self._give(order._replace(is_trial=verb.ends == Ends.ON_A_CATCH), entity)
        return task._replace(tracks=entity if self._may_have_moved(entity) else NOTHING)

    def _give(self, order: Order, about: int = NOTHING, point: Vector | None = None) -> None:
        layer, row = self._layer, self._row
        is_same = layer.has_given(self._rows, order)[0] and layer.about[row] == about
        is_there = point is None or np.array_equal(layer.point[row], point)
        # A new plan that begins as the last did must not make it start afresh.
        if not (is_same and is_there and layer.status[row] == Status.RUNNING):
            at = np.nan if point is None else np.array(point, dtype=float)
            layer.give(self._rows, order, about, point=at)

    def _blend(self, style: Value) -> int:
        try:
            return self._senses.view.styles.number(parse_blend(show(style)))
        except OffbookError as error:
            raise Misuse(f"a style. {error}") from None

    def _gesture(self, clip: Value, until: float) -> None:
        self._layer.gesture[self._row] = self._senses.view.log.purpose(plain(show(clip)))
        self._gesture_until = until

    def _say(self, task: Task, words: str) -> Task:
        view = self._senses.view
        steps = len(loudness_of(words))
        seconds, end = steps * STEP, view.step + steps
        view.log.add(Speech(self._row, None, view.step, end, words))
        self._give(STANDING)
        self._gesture("talk", view.now + seconds)
        return task._replace(until=view.now + seconds)

    def _can_bite(self, entity: int) -> bool:
        stage, things = self._senses.view.stage, self._cast.things
        lengths = [
            stage.character_at(e).length for e in (self._row, entity) if e < things.first_target
        ]
        reach = max(things.radius[[self._row, entity]].sum(), sum(lengths) / 2)
        apart = math.dist(things.position[self._row], things.position[entity])
        return bool(apart <= BITE * reach and entity in self._senses.knowledge.in_view)

    def _eat(self, entity: int) -> None:
        view, things = self._senses.view, self._cast.things
        is_body = entity < things.first_target
        if not (self._cast.is_prop[entity] or (is_body and not view.bodies.is_held[entity])):
            raise Refusal("only props and simulated characters can be eaten")
        if not (things.present[entity] and self._can_bite(entity)):
            raise Refusal("that is out of reach")
        self._layer.consume(self._rows, np.array([entity]))
        del self._senses.knowledge.sightings[entity]
        self._senses.knowledge.in_view.discard(entity)


def _named(word: Value, known: Mapping[str, Known], sort: str) -> Known:
    if (name := plain(show(word))) not in known:
        raise Misuse(f"the name of {sort} first.{nearest_spelling(name, known)}".rstrip("."))
    return known[name]


def _seconds(value: Value) -> float:
    if type(value) not in (int, float) or not value >= 0:
        raise Misuse("a number of seconds last")
    return float(value)
