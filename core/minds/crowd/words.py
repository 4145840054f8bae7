"""The orders that the crowds' mind gives."""

from ...acting import ACTIONS
from ...orders import verbs
from ...orders.order import Order
from ...world.groups import Response
from ...world.stage import Shape, Stage

REACTIONS = {
    Response.GO_TO: verbs.GO_TO,
    Response.FLEE: verbs.FLEE,
    Response.LOOK: verbs.FACE,
    Response.PLAY: verbs.WAIT,
    Response.STAND: verbs.STAND_UP,
    Response.SIT: verbs.TAKE_SEAT,
    Response.WAVE: verbs.WAIT,
}
STAYING = Order(verbs.WAIT.number)
TRAILING = Order(verbs.GO_TO.number, is_trial=True)
STROLLING = Order(verbs.WANDER.number)
TAKING_A_SEAT = Order(verbs.TAKE_SEAT.number)
FIGHTING_BACK = Order(verbs.FIGHT.number)
ROUTING = Order(verbs.FLEE.number, distance=40.0)
WAVING = ACTIONS["stadium wave"]


def visiting(stage: Stage, index: int) -> Order:
    verb = verbs.FOLLOW_PATH if stage.targets[index].shape == Shape.CURVE else verbs.GO_TO
    return Order(verb.number, index)


def sitting_on(index: int) -> Order:
    return Order(verbs.SIT.number, index)


def watching(index: int) -> Order:
    return Order(verbs.FACE.number, index, keeps_on=True)


def following(index: int) -> Order:
    return Order(verbs.FOLLOW.number, index)
