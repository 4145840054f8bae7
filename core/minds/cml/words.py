"""A program's primitive actions, and the verbs that they mean."""

from ...orders import verbs
from ...orders.order import Order
from ...world.spelling import plain


class Misuse(Exception):
    """Says what an action should have been given."""


ACTIONS = {
    **dict.fromkeys(("goTo", "runTo", "followPath", "chase", "face", "wait", "wander"), 1),
    **dict.fromkeys(("pickUp", "putDown", "give", "sit", "eat", "say", "lookAt"), 1),
    **dict.fromkeys(("follow", "flee", "play", "gesture", "call"), 2),
    "moveIn": 3,
}
"""With how many arguments each takes."""
YIELDING = {"throw": 1, "drop": 0, "act": 2, "feel": 2, "command": 3, "intend": 2}
"""More of them. A program that declares one of these names has it for its own."""
JOURNEYS = ("goTo", "runTo")
ABOUT_A_THING = {
    "followPath": verbs.FOLLOW_PATH,
    "chase": verbs.CHASE,
    "follow": verbs.FOLLOW,
    "flee": verbs.FLEE,
    "pickUp": verbs.PICK_UP,
    "give": verbs.GIVE,
    "sit": verbs.SIT,
}
ABOUT_A_PLACE = {
    "goTo": verbs.GO_TO,
    "runTo": verbs.GO_TO,
    "face": verbs.FACE,
    "putDown": verbs.PUT_DOWN,
    "throw": verbs.THROW,
}
ON_ITS_OWN = {"wait": verbs.WAIT, "wander": verbs.WANDER, "drop": verbs.DROP}
TIMED = ("follow", "flee", "wait", "wander", "play", "moveIn")
STANDING = Order(verbs.WAIT.number)
ACTED = {plain(name): verb for name, verb in verbs.ACTION_VERBS.items()}
IN_A_STYLE = Order(verbs.STYLE.number, keeps_on=True)
COMMANDS = ACTED | {
    "go to": verbs.GO_TO,
    "run to": verbs.GO_TO,
    "follow path": verbs.FOLLOW_PATH,
    "chase": verbs.CHASE,
    "follow": verbs.FOLLOW,
    "flee": verbs.FLEE,
    "take cover": verbs.TAKE_COVER,
    "face": verbs.FACE,
    "wander": verbs.WANDER,
    "wait": verbs.WAIT,
}
"""What a leader may tell a crowd's group."""
