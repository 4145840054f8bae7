"""The verbs of the body: gestures, postures, touches, and what two do together."""

from dataclasses import replace

from ...acting import ACTIONS
from ...acting.action import Action, Kind, Support
from ...orders.verbs import ACTION_VERBS
from ...vocabulary.referents.phrases import Qualifier, Refusal
from ...vocabulary.things import NOTHING
from ...world.semantics import Sort
from . import going
from .action_words import HAND_IN_HAND, part_in, part_named
from .gesturing import addressed
from .handling import slide
from .lexicon import FLOORS
from .moves import Aside
from .plan import Plan
from .ways import go_by

PARTICLES = {
    Kind.GESTURE: "back up out",
    Kind.WHOLE_BODY: "up down around round about",
    Kind.TOUCH: "up down out in over off away back",
    Kind.POSTURE: "down back over forward forwards still",
    Kind.PAIR: "up down over out back away off",
}
"""Those that do not change what is done."""
LOWEST_WALL = 1.2  # metres; what is lower is leant on with both hands
TOGETHER = 0.8  # of the leader's pace
_PLACES = {"near", "at", "in front of", "behind", "left of", "right of", "in", "under", "between"}
_ON_A_THING = ["", "on", "at", "in", "with", "for", "to", "against", "onto"]
_ON_PAPER = {"write", "draw"}
_WITH_A_PROP = {"hold up", "rattle"}
_SLIDES = {"push", "pull"}
_KISSED = {"", "mouth", "cheek", "brow"}


def act(plan: Plan, name: str) -> None:
    action = ACTIONS[name]
    if plan.world.names.is_a(plan.actor, "animal"):
        raise Refusal(f"{plan.who} has no clip called '{name}'. Add one under Role > Clips.")
    kinds = {Kind.GESTURE: _gesture, Kind.TOUCH: _touch, Kind.PAIR: _pair}
    kinds.get(action.kind, _whole_body)(plan, action)


def walk_hand_in_hand(plan: Plan) -> None:
    """The first of two finds the way, and the second keeps beside it."""
    pair = plan.resolver.memory.subjects
    if len(pair) != 2 or not all(map(plan.is_cast, pair)):
        raise Refusal(
            f"'{HAND_IN_HAND}' takes two. Write 'Mia and Tom walk {HAND_IN_HAND} to Ana'."
        )
    if plan.actor == pair[0]:
        plan.go_to(pair[1])
        plan.pace *= TOGETHER
        going.go(plan)
    else:
        plan.add(ACTION_VERBS[f"walk {HAND_IN_HAND}"], pair[0])
        plan.stand_by(pair[0])


def _add(plan: Plan, action: Action, target: int = NOTHING, part: str = "") -> None:
    plan.verb = action.name
    for _ in range(plan.clause.times):
        plan.add(ACTION_VERBS[action.name], target, part=part, lasts=plan.clause.lasts)


def _gesture(plan: Plan, action: Action) -> None:
    clause = plan.clause
    if action.name in _WITH_A_PROP:
        for thing in plan.props(clause.parts, held_first=True):
            plan.fetch(thing)
        towards = []
    else:
        towards = addressed(
            plan,
            ["at", "to", "with", "for", *[""] * (action.name in {"beckon", "phone", "salute"})],
        )
    for _ in range(clause.times):
        plan.add(
            Aside.CLIP, *towards[: action.name != "phone"], words=action.name, lasts=clause.lasts
        )


def _whole_body(plan: Plan, action: Action) -> None:
    parts, world, target = plan.clause.parts, plan.world, NOTHING
    parts = parts[bool(parts) and parts[0].phrase.words in FLOORS :]
    if action.support in (Support.BED, Support.THING):
        if not parts:
            raise plan.lacks("leans on the table' or 'leans back")
        target = plan.resolver.one(
            plan.phrase(parts, ["on", "onto", "in", "against", "above", "across"])
        )
        if world.sort[target] == Sort.ROOM and action.support == Support.BED:
            go_by(plan, parts, is_last=True)
            action, target = ACTIONS["lie down"], NOTHING
        elif world.sort[target] != Sort.SOLID or plan.is_small(target):
            raise plan.other_sense("Name a piece of furniture, or a wall.")
        elif action.support == Support.THING and 2 * world.half[target, 2] > LOWEST_WALL:
            action = ACTIONS["lean against"]
        if target != NOTHING:
            plan.stand_by(target)
    elif parts and parts[0].relation in _PLACES:
        go_by(plan, parts, is_last=True)
    elif parts:
        raise plan.other_sense(
            f"'{action.name}' is done on the spot. Have {plan.who} go there first."
        )
    if action.support == Support.SEAT and world.seat[plan.actor] == NOTHING:
        raise plan.other_sense(f"Have {plan.who} sit down first.")
    if action.support != Support.SEAT:
        world.seat[plan.actor] = NOTHING
    _add(plan, action, target)


def _touch(plan: Plan, action: Action) -> None:
    clause, part = plan.clause, part_named(plan.clause)
    if part:
        whose = _whose(plan, may_be_own=True)
        _add(plan, action, NOTHING if whose == plan.actor else whose, part)
        return
    parts = clause.parts
    if (
        action.name in _ON_PAPER
        and parts
        and not parts[0].relation
        and not _is_paper(plan, parts[0])
    ):
        parts = parts[1:]  # what is written
    if not parts:
        if action.name in {"touch", "hold", "pat", "press", "push", "pull", "twist"}:
            raise plan.lacks(f"{clause.written} the door")
        _add(plan, action)
        return
    for thing in plan.resolver.resolve(plan.phrase(parts, _ON_A_THING)):
        if plan.is_cast(thing) and action.name == "push":
            _add(plan, ACTIONS["shove"], thing)
        elif action.name in _SLIDES and slide(plan, thing, away=action.name == "push"):
            continue
        elif plan.world.sort[thing] in (Sort.ROOM, Sort.CURVE, Sort.CROWD):
            if action.name not in {"work", "tidy", "write", "draw"}:
                raise plan.other_sense("Name a thing, or someone.")
            plan.go_to(thing)
            _add(plan, action)
        elif action.name == "hold" and plan.is_portable(thing) and plan.is_small(thing):
            plan.fetch(thing)
        else:
            _add(plan, action, thing)
        if plan.world.seat[plan.actor] == NOTHING:
            plan.stand_by(thing)


def _is_paper(plan: Plan, first: Qualifier) -> bool:
    """`Writes a letter` needs none, but `draws the curtain` is not drawing."""
    if not plan.resolver.fits(first.phrase):
        if first.phrase.determiner == "the" or first.phrase.owner:
            raise plan.other_sense("Write it as 'draws on the paper'.")
        return False
    found = int(plan.resolver.matcher.matches(first.phrase)[0][0])
    if not plan.world.names.is_a(found, "paper", "mail", "picture", "book"):
        raise plan.other_sense(f"Write it as '{plan.clause.written} on the paper'.")
    return True


def _pair(plan: Plan, action: Action) -> None:
    clause, together, part = plan.clause, plan.resolver.memory.subjects, part_named(plan.clause)
    if action.name == "help up" and "up" not in clause.particles:
        raise plan.lacks("helps Tom up")
    is_mutual = not clause.parts or clause.parts[0].phrase.pronoun == "each other"
    if action.parries and (
        not clause.parts
        or not plan.resolver.fits(clause.parts[0].phrase.owner or clause.parts[0].phrase)
    ):
        _add(plan, action)
        return
    if is_mutual and len(together) != 2:
        raise plan.lacks(f"{clause.written} {'with ' * clause.verb.endswith('hands')}Tom")
    if is_mutual and plan.actor == together[1]:
        return  # the first has planned it for both
    other = together[1] if is_mutual else _whose(plan, may_be_own=False)
    if not plan.is_cast(other) or other == plan.actor:
        raise plan.other_sense("It takes two characters.")
    if action.name == "kiss" and part not in _KISSED:
        raise plan.other_sense("A kiss is on the lips, the cheek or the forehead.")
    _add(plan, action, other, part if action.part or action.name == "kiss" else "")
    plan.stand_by(other)
    plan.world.seat[other] = NOTHING


def _whose(plan: Plan, may_be_own: bool) -> int:
    """The one whom a clause is about, whether or not it names a part of the body."""
    parts = plan.clause.parts
    first = parts[0].phrase
    rest = [each for place, each in enumerate(parts) if place and not part_in(parts, place)]
    if first.owner and (part_in(parts, 0) or ACTIONS["block"].name == plan.clause.verb):
        if rest:
            raise plan.stray(rest[0].text)
        if may_be_own and first.owner.pronoun:
            return plan.resolver.possessor(first.owner)[0]
        return plan.resolver.one(replace(first.owner, qualifiers=()), plan.is_cast)
    return plan.resolver.one(plan.phrase([parts[0], *rest], ["", "with"]), plan.is_cast)
