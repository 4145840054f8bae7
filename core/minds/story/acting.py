"""The verbs of the body: gestures, postures, touches, and what two do together."""

from dataclasses import replace

from ...acting import ACTIONS
from ...acting.action import Action, Kind, Support
from ...orders.verbs import ACTION_VERBS, PUT_DOWN, STAND_UP
from ...vocabulary.referents.phrases import Phrase, Qualifier, Refusal
from ...vocabulary.referents.resolving import PERSONS
from ...vocabulary.things import NOTHING
from ...world.messages import Level
from ...world.semantics import Sort
from . import going
from .action_words import BLOWS, HAND_IN_HAND, WRITINGS, is_laying_a_hand, part_in, part_named
from .gesturing import addressed
from .handling import slide
from .lexicon import FLOORS
from .moves import Aside
from .plan import Plan
from .putting import top_at_hand
from .syntax import Clause
from .ways import go_by

LOWEST_WALL = 1.2  # metres; what is lower is leant on with both hands
TOGETHER = 0.8  # of the leader's pace
_PLACES = {"near", "at", "in front of", "behind", "left of", "right of", "in", "under", "between"}
_ON_A_THING = ["", "on", "at", "in", "with", "for", "to", "against", "onto"]
_ON_PAPER = {"write", "draw"}
_WITH_A_PROP = {"hold up", "rattle"}
_SLIDES = {"push", "pull"}
_NEED_AN_OBJECT = {"touch", "hold", "pat", "press", "push", "pull", "twist"}
_DONE_IN_A_ROOM = {"work", "tidy", *_ON_PAPER}
_CARESSED = {"hand", "cheek", "shoulder", "back", "arm"}
JUST_NOW = 4  # mentions
_AIMED_DIRECTLY = {"beckon", "phone", "salute"}


def act(plan: Plan, name: str) -> None:
    action = ACTIONS[name]
    if plan.world.names.is_a(plan.actor, "animal"):
        raise Refusal(f"{plan.who} has no clip called '{name}'. Add one under Cast > Clips.")
    if action.takes_both_hands:
        _empty_hands(plan, plan.actor, action)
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


def _empty_hands(plan: Plan, who: int, action: Action) -> None:
    world = plan.world
    for thing in world.held_by(who):
        plan.add(PUT_DOWN, top_at_hand(world, who), actor=who, thing=thing)
        plan.release(thing, world.base(who))
        plan.note(Level.INFO, f"{world.name(who)} puts {world.name(thing)} down to {action.name}.")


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
        relations = ["at", "to", "with", "for"]
        towards = addressed(plan, [*relations, ""] if action.name in _AIMED_DIRECTLY else relations)
    target = towards[0] if towards and action.name != "phone" else NOTHING
    for _ in range(clause.times):
        plan.add(Aside.CLIP, target, words=action.name, lasts=clause.lasts)


def _whole_body(plan: Plan, action: Action) -> None:
    parts, world, target = plan.clause.parts, plan.world, NOTHING
    if plan.clause.particles == ("up",) and world.seat[plan.actor] != NOTHING:  # `jumps up`
        plan.verb = "stand"
        plan.add(STAND_UP)
        world.seat[plan.actor] = NOTHING
        return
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
    elif parts and parts[0].relation == "with":
        raise plan.other_sense(f"Write it as 'Mia and Tom {action.name}'.")
    elif parts and not parts[0].relation:
        raise plan.stray(parts[0].text)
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
    if is_laying_a_hand(plan.clause):
        where, *rest = plan.clause.parts[1:]
        plan.clause = replace(plan.clause, parts=(where._replace(relation=""), *rest))
    clause, part = plan.clause, part_named(plan.clause)
    if action.name == "reach" and part == "hand" and clause.lemma == "hold":
        plan.clause = replace(clause, parts=clause.parts[1:])
        _add(plan, action, next(iter(addressed(plan, ["to", "for"])), NOTHING))
        return
    if part:
        whose = _whose(plan, may_be_own=not _is_a_caress(plan, action, part))
        _add(plan, action, NOTHING if whose == plan.actor else whose, part)
        return
    if clause.verb == "cover":
        raise plan.other_sense("Only a part of a body is covered, as in 'covers her mouth'.")
    parts = _written_on(plan) if action.name in _ON_PAPER else clause.parts
    if not parts:
        if action.name in _NEED_AN_OBJECT:
            raise plan.lacks(f"{clause.written} the door")
        _add(plan, action)
        return
    for thing in plan.resolver.resolve(plan.phrase(parts, _ON_A_THING)):
        if thing == plan.actor and action.name in _SLIDES:  # `pulls himself together`
            raise plan.other_sense("Name a thing, or someone.")
        if plan.is_cast(thing) and action.name == "push":
            _add(plan, ACTIONS["shove"], thing)
        elif plan.is_cast(thing) and clause.verb == "ring":
            _gesture(plan, ACTIONS["phone"])
        elif action.name in _SLIDES and slide(plan, thing, away=action.name == "push"):
            continue
        elif plan.world.sort[thing] in (Sort.ROOM, Sort.CURVE, Sort.CROWD):
            if action.name not in _DONE_IN_A_ROOM:
                raise plan.other_sense("Name a thing, or someone.")
            plan.go_to(thing)
            _add(plan, action)
        elif action.name == "hold" and plan.is_portable(thing) and plan.is_small(thing):
            plan.fetch(thing)
        else:
            _add(plan, action, thing)
        if plan.world.seat[plan.actor] == NOTHING:
            plan.stand_by(thing)


def _is_a_caress(plan: Plan, action: Action, part: str) -> bool:
    """`Strokes her hand` is another woman's, if one has just been spoken of."""
    owner, world = plan.clause.parts[0].phrase.owner, plan.world
    is_fond = part in _CARESSED or (part == "head" and plan.clause.verb == "stroke")
    if action.name != "pat" or not is_fond or owner is None or owner.pronoun not in PERSONS:
        return False
    recent = [k for group in plan.resolver.memory.latest_first()[:JUST_NOW] for k in group]
    return any(
        k != plan.actor and world.things[k].pronoun == PERSONS[owner.pronoun] for k in recent
    )


def _written_on(plan: Plan) -> tuple[Qualifier, ...]:
    """`Writes a letter to Tom` needs neither to be there, but `draws a gun` is not drawing."""
    parts, names = plan.clause.parts, plan.world.names
    if parts and not parts[0].relation:
        first = parts[0].phrase
        found = plan.resolver.matcher.matches(first)[0][:1] if plan.resolver.fits(first) else ()
        if not any(names.is_a(int(each), "paper", "mail", "picture", "book") for each in found):
            if WRITINGS.isdisjoint(first.words[-1:]):
                raise plan.other_sense(f"Write it as '{plan.clause.written} on the paper'.")
            parts = parts[1:]
    return tuple(part for part in parts if part.relation not in {"to", "for"})


def _pair(plan: Plan, action: Action) -> None:
    clause, together, part = plan.clause, plan.resolver.memory.subjects, part_named(plan.clause)
    if action.support == Support.FLOOR:
        clause = plan.clause = _helping_up(plan)
    is_mutual = not clause.parts or clause.parts[0].phrase.pronoun == "each other"
    if action.parries and (not clause.parts or _is_a_blow(clause.parts[0].phrase)):
        _add(plan, action)
        return
    if is_mutual and len(together) != 2:
        raise plan.lacks(f"{clause.written} {'with ' * clause.verb.endswith('hands')}Tom")
    if is_mutual and plan.actor == together[1]:
        return  # the first has planned it for both
    other = together[1] if is_mutual else _whose(plan, may_be_own=False)
    if not plan.is_cast(other) or other == plan.actor:
        raise plan.other_sense("It takes two characters.")
    if action.parts and part not in action.parts:
        raise plan.other_sense(f"Name one of: {', '.join(filter(None, action.parts))}.")
    if action.takes_both_hands and action.reaction is action.keys:
        _empty_hands(plan, other, action)
    _add(plan, action, other, part if action.parts else "")
    if plan.world.seat[plan.actor] == NOTHING or action.is_a_blow:
        plan.stand_by(other)
    if action.is_a_blow:
        plan.world.seat[other] = NOTHING


def _is_a_blow(phrase: Phrase) -> bool:
    return phrase.pronoun == "it" or not BLOWS.isdisjoint(phrase.words[-1:])


def _helping_up(plan: Plan) -> Clause:
    clause = plan.clause
    if clause.parts and clause.parts[-1].phrase.words == ("feet",):  # `to his feet`
        return replace(clause, parts=clause.parts[:-1])
    if "up" not in clause.particles:
        raise plan.lacks(f"{clause.written} {clause.parts[0].text if clause.parts else 'Tom'} up")
    return clause


def _whose(plan: Plan, may_be_own: bool) -> int:
    """The one whom a clause is about, whether or not it names a part of the body."""
    parts = plan.clause.parts
    first = parts[0].phrase
    rest = [each for place, each in enumerate(parts) if place and not part_in(parts, place)]
    if first.owner and part_in(parts, 0):
        if rest:
            raise plan.stray(rest[0].text)
        if may_be_own and first.owner.pronoun:
            return plan.resolver.possessor(first.owner)[0]
        return plan.resolver.one(replace(first.owner, qualifiers=()), plan.is_cast)
    return plan.resolver.one(plan.phrase([parts[0], *rest], ["", "with"]), plan.is_cast)
