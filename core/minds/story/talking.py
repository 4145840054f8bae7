"""The verbs of the voice, the eyes and the hands, and waiting."""

from dataclasses import replace

from ...acting.orders import Verb
from ...acting.referents import Phrase, Refusal
from ...acting.referents.phrases import Qualifier, suggestion
from ...acting.things import NOTHING
from ...world.arrays import flat_distance
from ...world.dressing import Sort
from ...world.vocabulary import squashed
from . import going
from .moves import Aside
from .plan import Plan
from .syntax import Length

CHAT, TURN_TO_TALK, A_WORD = 4.0, 2.0, 1.2  # seconds
TALKING_DISTANCE = 2.5  # metres
A_PAUSE = Length(1.0)
USUAL_FPS = 24.0
GREETINGS = {("goodbye",), ("hello",)}
MOST_TURNS = 100


def say(plan: Plan) -> None:
    clause = plan.clause
    listeners = _addressed(plan, ["", "to", "at", "with"])
    if clause.quote is not None:
        plan.add(Aside.SAY, *listeners[:1], words=clause.quote, listeners=tuple(listeners))
    elif clause.verb == "talk" or clause.written.lower().startswith(("speak", "spoke")):
        _chat(plan, listeners)
    elif listeners:
        lasts = clause.lasts or Length(A_WORD)
        plan.add(Aside.SAY, listeners[0], lasts=lasts, listeners=tuple(listeners))
    else:
        raise plan.lacks(f'{clause.written} "Hello"')


def _chat(plan: Plan, listeners: list[int]) -> None:
    """With no words given, they take turns to talk."""
    world, together = plan.world, plan.resolver.memory.subjects
    if plan.actor in together[1:]:
        return  # the first of them has planned it for all
    listeners = listeners or [who for who in together if who != plan.actor]
    lasts = plan.clause.lasts or Length(CHAT)
    gaps = flat_distance(world.centre[plan.actor], world.centre[listeners[:1]])
    if world.seat[plan.actor] == NOTHING and (gaps > TALKING_DISTANCE).any():
        plan.go_to(listeners[0])
    talkers = [plan.actor, *(who for who in listeners if plan.is_cast(who))]
    turns = max(round(lasts.at(USUAL_FPS) / TURN_TO_TALK), 1) if len(talkers) > 1 else 1
    each = Length(lasts.seconds / turns, lasts.frames / turns)
    for turn in range(min(turns, MOST_TURNS)):
        speaker = talkers[turn % len(talkers)]
        others = tuple(who for who in (plan.actor, *listeners) if who != speaker)
        plan.add(Aside.SAY, *others[:1], actor=speaker, lasts=each, listeners=others)
    plan.target = listeners[0] if listeners else NOTHING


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
    things = _addressed(plan, ["", "at", "to", "in", "into", "from", "through", "under"])
    if not things:
        raise plan.lacks(f"{clause.written} at Tom")
    for thing in things:
        if clause.verb == "read" and plan.is_portable(thing):
            plan.fetch(thing)
        plan.add(Aside.LOOK, thing, lasts=clause.lasts)


def point(plan: Plan) -> None:
    if not (things := _addressed(plan, ["", "at", "to"])):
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
        remedy = suggestion(name, clips, "Add one under Role > Clips.")
        raise Refusal(f"{plan.who} has no clip called '{name}'. {remedy}")
    towards = _addressed(plan, ["at", "to"])[:1]
    for _ in range(clause.times):
        plan.add(deed, *towards, words=name, lasts=clause.lasts)


def wait(plan: Plan) -> None:
    clause = plan.clause
    if clause.parts and clause.parts[0].relation == "for":
        raise Refusal(
            f"'{clause.text}' does not say until when. Give it seconds, or write it as 'waits "
            "until Tom is near Mia'. If it is spoken, put it in quotes."
        )
    if clause.parts:
        plan.clause = replace(clause, verb="stand")
        going.go(plan)
    if clause.verb != "stop" or clause.lasts or not clause.parts:
        plan.add(Verb.WAIT, lasts=clause.lasts or (None if clause.until else A_PAUSE))


def _addressed(plan: Plan, relations: list[str]) -> list[int]:
    if not plan.clause.parts:
        return []
    phrase = plan.phrase(plan.clause.parts, relations)
    is_spoken = plan.verb == "say"
    found = plan.resolver.resolve(phrase, plan.is_cast if is_spoken else None)
    if is_spoken and plan.clause.quote is None and plan.world.sort[found[0]] < Sort.CHARACTER:
        raise Refusal(f"'{phrase.whole_text}' is not a character. Put what is said in quotes.")
    return [thing for thing in found if thing != plan.actor]
