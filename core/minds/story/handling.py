"""The verbs that do something with a prop."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...orders import verbs
from ...orders.interactions.sliding import SHORT_WAY
from ...vocabulary.referents import Phrase, Refusal
from ...vocabulary.referents.phrases import Qualifier
from ...vocabulary.referents.relations import SIDES, support_of
from ...vocabulary.things import NOTHING
from ...world.arrays import FLAT, direction_of, shifted, unit
from ...world.messages import Level
from ...world.semantics import Sort
from . import going, ways
from .moves import Aside
from .plan import BULKY, Plan
from .putting import hand_to, place, set_down, top_at_hand

PLACES = {"on", "onto", "above", "in", "into", "under", "near", "at", "to", *SIDES}
GARMENTS = (
    *("hat", "cap", "bonnet", "coat", "overcoat", "jacket", "cloak", "shawl", "scarf"),
    *("glove", "gloves", "shoe", "shoes", "boots", "glasses", "mask", "apron", "ring"),
)
OFF_THE_FLOOR = 0.05  # metres


def pick_up(plan: Plan) -> None:
    if not plan.clause.parts:
        raise plan.lacks("picks up the cup")
    for thing in plan.props(plan.clause.parts):
        if plan.world.holder[thing] == plan.actor and plan.clause.verb == "pick up":
            plan.note(Level.INFO, f"{plan.who} already has {plan.world.name(thing)}.")
        plan.fetch(thing)
    if plan.clause.lasts:
        plan.add(verbs.WAIT, lasts=plan.clause.lasts)


def take(plan: Plan) -> None:
    """`take`, `carry`, `bring` and `deliver`, which differ in what happens at the end."""
    clause = plan.clause
    if not clause.parts and clause.particles == ("up",):
        going.stand(plan)
        return
    if clause.metres:  # `takes two steps back`
        if clause.lemma != "take":
            raise plan.stray("a distance")
        plan.verb = "go"
        going.go(plan)
        return
    what, where = what_and_whom(plan, {"to", "into", "onto", "for"})
    # `Carries the mail` only has it in hand, but `carries the mail out` goes somewhere.
    is_bound = clause.verb in {"deliver", "bring"} or clause.lemma == "show"
    is_bound |= bool(clause.particles) and (clause.verb == "carry" or "over" in clause.particles)
    if not what or (is_bound and not where):
        raise plan.lacks(f"{clause.written} the cup to Tom")
    things = plan.props(what, held_first=bool(where))
    for thing in things:
        if not where and len(what) == 1:
            _check_taken(plan, thing)
        plan.fetch(thing)
    if not where:
        return
    phrase = plan.phrase(where, [where[0].relation])
    is_area = bool(ways.region_spots(plan, phrase))
    landmark = NOTHING if is_area else int(plan.resolver.matcher.matches(phrase)[0][0])
    if not is_area and plan.is_cast(landmark) and clause.verb != "carry":
        hand_to(plan, things, taker_of(plan, phrase))
    elif clause.verb == "deliver":
        place(plan, things, where)
    else:
        ways.go_by(plan, [where[0]._replace(relation="to"), *where[1:]], is_last=True)
        if clause.lemma == "show" and not is_area and plan.is_cast(landmark):
            plan.add(Aside.LOOK, plan.actor, actor=landmark)
            plan.target = landmark


def _check_taken(plan: Plan, thing: int) -> None:
    """`Takes a chair` sits, `clears the table` empties it, and `removes her hat` undresses."""
    lemma, is_a = plan.clause.lemma, plan.world.names.is_a
    if lemma == "take" and is_a(thing, "seat"):
        raise plan.other_sense("Write 'sits on' or 'picks up'.")
    if lemma == "clear" and is_a(thing, "furniture", "container"):
        raise plan.other_sense("Say what is taken from it.")
    if lemma == "remove" and is_a(thing, *GARMENTS):
        raise plan.other_sense("Nothing is worn. Write 'picks up', or play a clip.")


def taker_of(plan: Plan, phrase: Phrase) -> int:
    taker, *others = plan.resolver.resolve(phrase, plan.is_cast)
    if others:
        raise Refusal(
            f"'{phrase.whole_text}' is {len(others) + 1} takers. Give each a sentence of its own."
        )
    return taker


def give(plan: Plan) -> None:
    if _goes_past(plan):
        first, *rest = plan.clause.parts
        plan.clause = replace(
            plan.clause, verb="go", parts=(first._replace(relation="past"), *rest)
        )
        plan.verb = "go"
        going.go(plan)
        return
    what, whom = what_and_whom(plan, {"to", "onto"})
    if not whom:
        raise plan.lacks("gives the cup to Tom")
    things = plan.props(what, held_first=True)
    taker = taker_of(plan, plan.phrase(whom, ["to", "onto"]))
    if not plan.is_cast(taker):
        raise Refusal(f"{plan.world.name(taker)} is not a character. Say 'puts' instead.")
    hand_to(plan, things, taker)


def _goes_past(plan: Plan) -> bool:
    """`Passes the window` and `passes Tom` hand nothing over."""
    parts = plan.clause.parts
    if plan.clause.lemma != "pass" or len(parts) != 1 or parts[0].relation:
        return False
    found = int(plan.resolver.matcher.matches(parts[0].phrase)[0][0])
    return not (plan.is_portable(found) and plan.is_small(found))


def put(plan: Plan) -> None:
    clause, world = plan.clause, plan.world
    what, where = plan.split(PLACES)
    things = plan.props(what, held_first=True)
    if clause.verb == "leave" and not where and (world.holder[things] != plan.actor).any():
        raise plan.other_sense(f"{plan.who} is not holding it. Say where {plan.who} goes.")
    if where:
        place(plan, things, where)
        return
    if clause.verb == "put" and not {"down", "back"} & set(clause.particles):
        raise plan.lacks(f"{clause.written} the cup on the table")
    for thing in things:
        plan.fetch(thing)
        if "back" in clause.particles:
            world.holder[thing], world.centre[thing] = NOTHING, world.first_centre[thing]
            (relation, support), point = support_of(world, thing), world.base(thing)
            set_down(
                plan, thing, verbs.PUT_IN if relation == "in" else verbs.PUT_DOWN, support, point
            )
        elif clause.lemma == "drop":
            plan.add(verbs.DROP, thing=thing)
            plan.release(thing, world.base(plan.actor))
        else:
            top = top_at_hand(world, plan.actor) if clause.verb == "put" else NOTHING
            set_down(plan, thing, verbs.PUT_DOWN, top)


def pull_or_push(plan: Plan) -> None:
    """`Pulls out the chair`, and `pushes in the chair`."""
    if not plan.clause.parts:
        raise plan.lacks(f"{plan.clause.written} the chair")
    parts = plan.clause.parts
    if len(parts) > 1 and parts[1].relation == "for":  # it says why, and not which
        parts = parts[:1]
    for thing in plan.resolver.resolve(plan.phrase(parts), plan.is_portable):
        if not slide(plan, thing, away=plan.clause.verb == "push in"):
            reason = plan.world.things[thing].fixed or "name a chair, or a crate on the floor."
            raise plan.other_sense(f"{plan.world.name(thing)} does not slide: {reason}")


def slide(plan: Plan, thing: int, away: bool) -> bool:
    """Push or pull something a short way, if it is free to move and stands on the floor."""
    world = plan.world
    if not plan.is_portable(thing) or plan.is_small(thing) or world.holder[thing] != NOTHING:
        return False
    support = support_of(world, thing)[1]
    is_raised = world.base(thing)[2] > world.base(plan.actor)[2] + OFF_THE_FLOOR
    if is_raised and support != NOTHING and world.names.is_a(support, "furniture", "container"):
        return False
    plan.add(verbs.PUSH_IN if away else verbs.PULL_OUT, thing, thing=thing)
    way = unit((world.centre[thing] - world.centre[plan.actor]) * FLAT)[:2]
    if world.names.is_a(thing, "chair"):
        way = direction_of(np.array(world.front[thing]))
    plan.note_loads(thing)
    plan.release(thing, shifted(world.base(thing), way * SHORT_WAY * (1 if away else -1)))
    plan.stand_by(thing)
    return True


def move(plan: Plan) -> None:
    """Oneself, or as in `moves the book to the table`, a prop."""
    parts = plan.clause.parts
    if parts and not parts[0].relation and plan.clause.lemma == "move":
        plan.clause, plan.verb = replace(plan.clause, verb="deliver"), "put"
        take(plan)
    else:
        going.go(plan)


def leave(plan: Plan) -> None:
    """A room, or a prop somewhere."""
    parts = plan.clause.parts
    if parts and not parts[0].relation:
        found = int(plan.resolver.matcher.matches(parts[0].phrase)[0][0])
        is_furniture = plan.world.names.is_a(found, "furniture") and len(parts) == 1
        if plan.is_portable(found) and not is_furniture:
            plan.verb = "put"
            if not _is_left_there(plan, parts):
                put(plan)
            return
    if any(part.relation in going.LEGS for part in parts):
        plan.clause = replace(plan.clause, parts=parts[not parts[0].relation :])
        going.go(plan)
    else:
        ways.leave(plan, plan.phrase(parts, ["", "from"]) if parts else None)


def _is_left_there(plan: Plan, parts: Sequence[Qualifier]) -> bool:
    """`Leaves the cup on the table`, where it stands already."""
    phrase = plan.phrase(parts)
    holders = plan.world.holder[plan.resolver.matcher.matches(parts[0].phrase)[0]]
    if plan.actor in holders or len(parts) == 1 or not plan.resolver.fits(phrase):
        return False
    plan.target = plan.resolver.one(phrase)
    plan.note(Level.INFO, f"{plan.world.name(plan.target)} is {parts[1].text} already.")
    return True


def open_or_close(plan: Plan) -> None:
    world, opens = plan.world, plan.clause.verb == "open"
    if not plan.clause.parts:
        raise plan.lacks(f"{plan.clause.written} the door")

    def suits(thing: int) -> bool:
        return bool(plan.doors_of(thing)) and bool(world.is_open[thing]) != opens

    # `For Ana` and `behind him` say why, and not which.
    first, *rest = plan.clause.parts
    rest = [
        p for p in rest if p.relation != "for" and not (p.relation == "behind" and p.phrase.pronoun)
    ]
    for thing in plan.resolver.resolve(plan.phrase([first, *rest]), suits):
        if world.sort[thing] > Sort.MARK:
            raise Refusal(f"{world.name(thing)} does not {plan.verb}. Name a door or a cupboard.")
        parts = plan.doors_of(thing) or [thing]
        is_handy = plan.is_portable(thing) and 2 * world.half[thing].max() <= BULKY
        if parts == [thing] and is_handy and world.things[thing].hinge is None:
            _open_in_hand(plan, thing, opens)
            continue
        if any(world.things[part].hinge is None for part in parts):
            text = f"{world.name(thing)} has no door that is free to swing, so {plan.who} mimes."
            level = Level.INFO if world.things[thing].is_stand_in else Level.WARNING
            plan.note(level, f"{text} Give it a child called Door, with no keys.")
            world.is_open[parts] = not opens  # nothing tells how it was modelled
        elif (world.is_open[parts] == opens).all():
            state = "open" if opens else "shut"
            plan.note(Level.INFO, f"{world.name(thing)} is {state} already.")
        plan.open(thing, opens)
        plan.target = thing


def _open_in_hand(plan: Plan, thing: int, opens: bool) -> None:
    """A book or a packet is taken up and handled. It has no hinge, so it does not change."""
    plan.fetch(thing)
    plan.add(Aside.CLIP, words="fiddle")
    plan.world.is_open[thing] = opens
    plan.note(Level.INFO, f"{plan.world.name(thing)} has no lid that swings, so {plan.who} mimes.")


def pin_up(plan: Plan) -> None:
    world = plan.world
    what, where = plan.split({"on", "onto", "to"})
    things = plan.props(what, held_first=True)
    if where:
        board = plan.resolver.one(plan.phrase(where, [where[0].relation]))
    elif world.names.of_kind("board").any() and _are_notices(plan, things):
        board = plan.resolver.one(Phrase("the board", ("board",), "the"))
    else:
        raise plan.lacks("pins up the poster on the wall")
    for thing in things:
        plan.fetch(thing)
        plan.add(verbs.PIN_UP, board, thing=thing)
        plan.stand_by(board)
        plan.release(thing, world.centre[board])


def _are_notices(plan: Plan, things: list[int]) -> bool:
    """A coat or a phone that is hung up does not go on the noticeboard."""
    is_a = plan.world.names.is_a
    return plan.clause.lemma != "hang" or all(is_a(k, "picture", "paper", "mail") for k in things)


def what_and_whom(
    plan: Plan, relations: set[str]
) -> tuple[Sequence[Qualifier], Sequence[Qualifier]]:
    """`gives the cup to Tom`, `gives Tom the cup`, or `give cup Tom`."""
    parts = plan.clause.parts
    if len(parts) < 2 or parts[0].relation or parts[1].relation:
        return plan.split(relations)
    if plan.is_cast(int(plan.resolver.matcher.matches(parts[0].phrase)[0][0])):
        return parts[1:], [parts[0]._replace(relation="to")]
    return parts[:1], [parts[1]._replace(relation="to"), *parts[2:]]
