"""The verbs of the eyes, the head and the hands, and clips."""

from dataclasses import replace

from ...vocabulary.nouns import squashed
from ...vocabulary.referents import Phrase, Refusal
from ...vocabulary.referents.phrases import Qualifier
from ...vocabulary.things import NOTHING
from ...world.semantics import Sort
from ...world.spelling import nearest_spelling
from .moves import Aside
from .plan import Plan

GREETINGS = {("goodbye",), ("hello",)}
SIGNALS = {"wave", "nod", "shake", "bow", "salute", "beckon", "signal", "smile", "wink", "grin"}
SIGNALS |= {"laugh", "frown", "shrug", "sing", "listen", "bark", "roar", "growl", "coo", "sniff"}
"""Clips that are aimed. After any other, `to` or `at` would be a place to go."""


def look(plan: Plan) -> None:
    clause = plan.clause
    if not clause.parts and {"around", "round", "about"} & set(clause.particles):
        plan.add(Aside.GLANCE, lasts=clause.lasts)
        return
    if clause.parts and clause.parts[0].relation == "around":
        plan.add(Aside.GLANCE, lasts=clause.lasts)
        return
    if not clause.parts and {"out", "in", "inside"} & set(clause.particles):
        plan.clause = replace(clause, parts=(Qualifier("at", Phrase("it", pronoun="it")),))
    things = addressed(plan, ["", "at", "to", "in", "into", "from", "through"])
    if not things:
        raise plan.lacks(f"{clause.written} at Tom")
    relation, world = plan.clause.parts[0].relation, plan.world
    for thing in things:
        is_opaque = plan.is_portable(thing) or world.names.is_a(thing, "character", "furniture")
        is_opaque |= world.names.is_a(thing, "container")
        if relation in {"from", "through"} and is_opaque and not world.names.is_a(thing, "window"):
            raise plan.other_sense("Write it as 'looks at' something.")
        if clause.verb == "read" and plan.is_portable(thing):
            plan.fetch(thing)
            plan.add(Aside.LOOK, thing, words="read", lasts=clause.lasts)
            continue
        if relation in {"in", "into"} and world.sort[thing] == Sort.SOLID and plan.doors_of(thing):
            plan.open(thing, True)
        plan.add(Aside.LOOK, thing, lasts=clause.lasts)


def point(plan: Plan) -> None:
    if not (things := addressed(plan, ["", "at", "to"])):
        raise plan.lacks("points at the door")
    for thing in things:
        plan.add(Aside.POINT, thing, lasts=plan.clause.lasts)


def gesture(plan: Plan) -> None:
    """A nod, a shake of the head, or a clip."""
    clause, clips = plan.clause, plan.world.things[plan.actor].clips
    name = clause.verb
    if name == "play":
        if not clause.parts:
            raise plan.lacks("plays wave")
        wanted = "".join(word for word in clause.parts[0].phrase.words if word != "clip")
        name = next((clip for clip in clips if squashed(clip) == wanted), wanted)
        plan.clause = replace(clause, parts=clause.parts[1:])
    elif clause.parts and clause.parts[0].phrase.words in GREETINGS:
        plan.clause = replace(clause, parts=clause.parts[1:])
    deed = Aside.CLIP if name in clips else {"nod": Aside.NOD, "shake": Aside.SHAKE}.get(name)
    if deed is None:
        remedy = nearest_spelling(name, clips, "Add one under Cast > Clips.", "'")
        raise Refusal(f"{plan.who} has no clip called '{name}'.{remedy}")
    towards = addressed(plan, ["at", "to"])
    if name not in SIGNALS and (clause.particles or not _is_at_someone(plan, towards)):
        raise plan.other_sense(f"'{name}' is played on the spot. Have {plan.who} go there first.")
    if name == "listen" and towards and plan.world.names.is_a(towards[0], "door", "wall", "window"):
        plan.go_to(towards[0])
    is_each = bool(towards) and bool(plan.clause.parts[0].phrase.also)
    for target in towards if is_each else towards[:1] or [NOTHING]:
        for _ in range(clause.times):
            plan.add(deed, target, words=name, lasts=clause.lasts)


def _is_at_someone(plan: Plan, towards: list[int]) -> bool:
    """Or at nothing."""
    return not towards or (plan.clause.parts[0].relation == "at" and plan.is_cast(towards[0]))


def addressed(plan: Plan, relations: list[str]) -> list[int]:
    if not plan.clause.parts:
        return []
    phrase = plan.phrase(plan.clause.parts, relations)
    is_spoken = plan.verb == "say"
    found = plan.resolver.resolve(phrase, plan.is_cast if is_spoken else None)
    needs_someone = plan.clause.quote is None or not plan.clause.parts[0].relation
    if is_spoken and needs_someone and plan.world.sort[found[0]] < Sort.CHARACTER:
        raise Refusal(f"'{phrase.whole_text}' is not a character. Put what is said in quotes.")
    return [thing for thing in found if thing != plan.actor]
