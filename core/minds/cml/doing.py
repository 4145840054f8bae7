"""Carries out a program's primitive actions, as orders on the programs' slate."""

import math
from typing import NamedTuple

import numpy as np

from ...motion.styles import parse_blend
from ...orders.arbitration import Rank
from ...orders.order import HOME, Order, OwnOrders, Status, Verb
from ...vocabulary.things import NOTHING
from ...world.clips import NO_CLIP
from ...world.messages import OffbookError
from ...world.speech import loudness_of
from ...world.spelling import plain
from ...world.stage import STEP, Shape
from ...world.take import Event, Happened, Speech
from .language import Action, Value, Vector, show
from .senses import Senses

ACTIONS = {
    **dict.fromkeys(("goTo", "runTo", "followPath", "chase", "face", "wait", "wander"), 1),
    **dict.fromkeys(("pickUp", "putDown", "give", "sit", "eat", "say", "lookAt"), 1),
    **dict.fromkeys(("follow", "flee", "play", "gesture", "call"), 2),
    "moveIn": 3,
}
"""With how many arguments each takes."""
JOURNEYS = ("goTo", "runTo")
ABOUT_A_THING = {
    "followPath": Verb.FOLLOW_PATH,
    "chase": Verb.CHASE,
    "follow": Verb.FOLLOW,
    "flee": Verb.FLEE,
    "pickUp": Verb.PICK_UP,
    "give": Verb.GIVE,
    "sit": Verb.SIT,
}
ABOUT_A_PLACE = {
    "goTo": Verb.GO_TO,
    "runTo": Verb.GO_TO,
    "face": Verb.FACE,
    "putDown": Verb.PUT_DOWN,
}
FOR_MEMBERS = {Verb.CHASE: "pursuit", Verb.FOLLOW: "leader following", Verb.FLEE: "flee"}
"""No order but a style can be about a crowd's member."""
TIMED = ("follow", "flee", "wait", "wander", "play", "moveIn")
LOST_AFTER = 0.6  # seconds out of sight, after which it cannot go on steering by a thing
PASSING = 0.5  # seconds short of a point, at which it goes on to the next
BITE = 1.5  # times the distance at which two bodies touch, nose to tail


class Refusal(Exception):
    """Says why an action cannot be done just now."""


class Misuse(Exception):
    """Says what an action should have been given."""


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
        self._slate = senses.situation.slates[Rank.PROGRAM]
        self._book = OwnOrders(senses.situation.orders)
        self._gesture_until = math.inf
        self.calls: list[tuple[str, int]] = []
        """Words called, each with the entity that it is about, for the mind to pass on."""

    def begin(self, action: Action) -> Task | None:
        """Nothing is returned for what takes no time."""
        name, arguments, now = action.name, action.arguments, self._senses.situation.now
        task = Task(action, now + _seconds(arguments[-1]) if name in TIMED else math.inf)
        if name in ABOUT_A_PLACE:
            return self._go(task, ABOUT_A_PLACE[name], arguments[0])
        if name in ABOUT_A_THING:
            return self._pursue(task, Order(ABOUT_A_THING[name]), self._known(arguments[0]))
        match name, arguments:
            case "wait" | "wander", _:
                self._give(Order(Verb[name.upper()]))
            case "play", (clip, _):
                self._give(Order(Verb.WAIT))
                self._gesture(clip, task.until)
            case "moveIn", (style, thing, _):
                order = Order(Verb.STYLE, holds=True, blend=self._blend(style))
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
        senses, now = self._senses, self._senses.situation.now
        if now + STEP / 2 >= task.until:
            return Status.DONE
        if self._slate.status[self._row] != Status.RUNNING:
            return Status(self._slate.status[self._row])
        if task.tracks != NOTHING and now - senses.knowledge.last_seen(task.tracks) > LOST_AFTER:
            return Status.DONE if task.action.name == "flee" else Status.FAILED
        if task.action.name == "chase" and self._cast.target(task.tracks) == HOME:
            return Status.DONE if self._can_bite(task.tracks) else Status.RUNNING
        if goes_on and task.point is not None and task.action.name in JOURNEYS:
            things = self._cast.things
            speed = math.hypot(*things.velocity[self._row])
            left = math.dist(task.point[:2], things.position[self._row, :2])
            if left < PASSING * speed + things.radius[self._row]:
                return Status.DONE
        return Status.RUNNING

    def end_gesture_if_due(self) -> None:
        if self._senses.situation.now + STEP / 2 >= self._gesture_until:
            self._slate.gesture[self._row], self._gesture_until = NO_CLIP, math.inf

    def let_go(self) -> None:
        """Hand the character back to its goals and its table."""
        self._slate.release(self._rows)
        self._slate.gaze[self._row] = NOTHING

    def _do_at_once(self, action: Action) -> None:
        situation = self._senses.situation
        match action:
            case "gesture", (clip, seconds):
                self._gesture(clip, situation.now + _seconds(seconds))
            case "lookAt", (thing,):
                self._slate.gaze[self._row] = NOTHING if thing is None else self._known(thing)
            case "call", (word, thing):
                about = self._row if thing is None else self._known(thing)
                self.calls.append((plain(show(word)), about))
            case "eat", (thing,):
                self._eat(self._known(thing))

    def _known(self, thing: Value) -> int:
        if thing not in self._cast.entities:
            raise Misuse("something in the scene")
        if self._cast.entities[thing] not in self._senses.knowledge.sightings:
            raise Refusal(f"it does not know where {thing} is")
        return self._cast.entities[thing]

    def _go(self, task: Task, verb: Verb, where: Value) -> Task:
        bodies, knowledge = self._senses.situation.bodies, self._senses.knowledge
        speed = float(bodies.top_speed[self._row]) if task.action.name == "runTo" else 0.0
        order = Order(verb, speed=speed)
        if not isinstance(where, Vector):
            entity = self._known(where)
            in_sight = entity in knowledge.in_view or not self._may_have_moved(entity)
            if in_sight and self._cast.target(entity) != HOME:
                return self._pursue(task, order, entity)
            where = knowledge.sightings[entity].position
        if not all(isinstance(part, int | float) and math.isfinite(part) for part in where):
            raise Misuse("an exact point, such as the middle() of an interval")
        self._give(order, point=where)
        return task._replace(point=where)

    def _may_have_moved(self, entity: int) -> bool:
        cast = self._cast
        return bool(cast.may_move[entity] and not cast.is_mark[entity] and not cast.is_prop[entity])

    def _pursue(self, task: Task, order: Order, entity: int) -> Task:
        target, stage = self._cast.target(entity), self._senses.situation.stage
        is_curve = target != HOME and stage.targets[target].shape == Shape.CURVE
        if order.verb == Verb.FOLLOW_PATH and not is_curve:
            raise Misuse("a curve")
        if target == HOME and order.verb != Verb.STYLE:
            if order.verb not in FOR_MEMBERS:
                raise Refusal("that cannot be done with a crowd's member")
            order = Order(Verb.STYLE, holds=True, blend=self._blend(FOR_MEMBERS[order.verb]))
        self._give(order, target, entity if order.verb == Verb.STYLE else NOTHING)
        return task._replace(tracks=entity if self._may_have_moved(entity) else NOTHING)

    def _give(
        self, order: Order, target: int = HOME, focus: int = NOTHING, point: Vector | None = None
    ) -> None:
        slate, row = self._slate, self._row
        had = slate.index[row], slate.target[row], slate.focus[row]
        is_running = slate.wants[row] and slate.status[row] == Status.RUNNING
        is_there = point is None or np.array_equal(slate.point[row], point)
        # A new plan that begins as the last did must not make it start afresh.
        if not (is_running and is_there and had == (self._book[order], target, focus)):
            at = np.nan if point is None else np.array(point, dtype=float)
            slate.give(self._rows, self._book[order], target, focus, at)

    def _blend(self, style: Value) -> int:
        try:
            return self._senses.situation.blend(parse_blend(show(style)))
        except OffbookError as error:
            raise Misuse(f"a style. {error}".rstrip(".")) from None

    def _gesture(self, clip: Value, until: float) -> None:
        self._slate.gesture[self._row] = self._senses.situation.purpose(plain(show(clip)))
        self._gesture_until = until

    def _say(self, task: Task, words: str) -> Task:
        situation = self._senses.situation
        steps = len(loudness_of(words))
        seconds, end = steps * STEP, situation.step + steps
        situation.speeches.append(Speech(self._row, None, situation.step, end, words))
        self._give(Order(Verb.WAIT))
        self._gesture("talk", situation.now + seconds)
        return task._replace(until=situation.now + seconds)

    def _can_bite(self, entity: int) -> bool:
        stage, things = self._senses.situation.stage, self._cast.things
        lengths = [
            stage.character_at(e).length for e in (self._row, entity) if e < things.first_target
        ]
        reach = max(things.radius[[self._row, entity]].sum(), sum(lengths) / 2)
        apart = math.dist(things.position[self._row], things.position[entity])
        return bool(apart <= BITE * reach and entity in self._senses.knowledge.in_view)

    def _eat(self, entity: int) -> None:
        situation, things = self._senses.situation, self._cast.things
        is_body = entity < things.first_target
        if not (self._cast.is_prop[entity] or (is_body and not situation.bodies.kinematic[entity])):
            raise Refusal("only props and simulated characters can be eaten")
        if not (things.present[entity] and self._can_bite(entity)):
            raise Refusal("that is out of reach")
        things.destroy(np.array([entity]), situation.bodies, situation.now)
        situation.events.append(
            Event(situation.now, self._row, Happened.CONSUMED, things.name(entity))
        )
        del self._senses.knowledge.sightings[entity]
        self._senses.knowledge.in_view.discard(entity)


def _seconds(value: Value) -> float:
    if type(value) not in (int, float) or not value >= 0:
        raise Misuse("a number of seconds last")
    return float(value)
