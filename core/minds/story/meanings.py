"""What each verb means, and the planning of a clause for each of its subjects."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import partial
from typing import NamedTuple

from ...acting import ACTIONS
from ...acting.action import Kind
from ...vocabulary.nouns import squashed
from ...vocabulary.referents import Memory, Note, Phrase, Refusal, Resolver, Surroundings
from ...vocabulary.referents.phrases import Qualifier
from ...vocabulary.things import NOTHING
from ...world.feelings import CALM, FEELINGS, Mood
from ...world.messages import Level
from ...world.semantics import Sort
from . import (
    acting,
    consuming,
    gesturing,
    going,
    handling,
    lexicon,
    sitting,
    talking,
    throwing,
    waiting,
)
from .action_words import ACTION_WORDS, HAND_IN_HAND, PARTICLES, action_asked
from .conditions import awaited
from .detours import add_detours, go_on_beyond, take_out_detours
from .entrances import plan_on_stage
from .feeling_words import FEELING_WORDS, STATES, mood_in
from .moves import TIMED, Aside, Move
from .overlapping import check_overlap, is_at_rest
from .plan import Plan
from .senses import check_sense
from .syntax import Clause, Definition
from .voice_overs import VOICE_OVER

DEEPEST_DEFINITION = 8
MOST_MOVES = 500
MOST_TIMES = 50


class Channel(Enum):
    """A character does one thing at a time on each."""

    BODY = 0
    VOICE = 1
    GESTURE = 2
    GAZE = 3
    FACE = 4


class Meaning(NamedTuple):
    verb: str
    """As the Take records it."""
    plan: Callable[[Plan], None]
    takes: str = ""
    """The particles that it allows, and the other fields of a clause that it reads."""
    channel: Channel = Channel.BODY


_GOING_TAKES = "up down back out over off in inside around round about left right forward forwards "
_GOING_TAKES += "away outside metres by_frame times "
_GOING_TAKES += " ".join(lexicon.STAGE_PARTICLES.values())
_GESTURE = Meaning("play", gesturing.gesture, "back lasts times until", Channel.GESTURE)
_MEANINGS = {
    ("go", "run", "approach", "return"): Meaning("go", handling.move, _GOING_TAKES),
    ("circle",): Meaning("go", going.circle, "times"),
    ("leave",): Meaning("go", handling.leave, " ".join([*lexicon.STAGE_WAYS, "up down by_frame"])),
    ("wander",): Meaning("go", going.wander, "around round about over off back lasts until times"),
    ("flee",): Meaning("go", going.flee, "away lasts until"),
    ("ride",): Meaning("go", going.ride, "up back over off away"),
    ("dismount",): Meaning("go", going.dismount),
    ("follow",): Meaning("follow", going.follow, "around out off outside lasts until"),
    ("chase",): Meaning("follow", throwing.catch, "around lasts until"),
    ("face", "turn", "shun"): Meaning(
        "face",
        going.face,
        "around round left right back away aside upstage downstage stageleft stageright lasts",
    ),
    ("stand",): Meaning("stand", going.stand, "up back aside still lasts"),
    ("sit",): Meaning("sit", sitting.sit, "down back lasts"),
    ("wait", "stop"): Meaning("wait", waiting.wait, "still lasts until"),
    ("say", "tell"): Meaning("say", talking.say, "back out quote lasts", Channel.VOICE),
    ("talk",): Meaning("say", talking.say, "quote lasts", Channel.VOICE),
    ("look", "watch"): Meaning(
        "look",
        gesturing.look,
        "around round about up down back over out in inside lasts until",
        Channel.GAZE,
    ),
    ("read",): Meaning("look", gesturing.look, "lasts until"),
    ("point",): Meaning("point", gesturing.point, "up down back over out lasts", Channel.GESTURE),
    ("pick up",): Meaning("pick up", handling.pick_up, "up back lasts"),
    ("take", "carry", "bring"): Meaning(
        "pick up", handling.take, "up out back over down off metres"
    ),
    ("deliver",): Meaning("put", handling.take, "back"),
    ("give",): Meaning("give", handling.give, "back over"),
    ("put", "drop"): Meaning("put", handling.put, "down back away"),
    ("throw",): Meaning("throw", throwing.throw, "down back away over"),
    ("pull out", "push in"): Meaning("move", handling.pull_or_push),
    ("eat", "bite"): Meaning("eat", consuming.eat, "up"),
    ("drink",): Meaning("drink", consuming.drink, "up lasts times"),
    ("open",): Meaning("open", handling.open_or_close, "up"),
    ("close",): Meaning("close", handling.open_or_close),
    ("pin up",): Meaning("pin up", handling.pin_up, "up back"),
    ("water",): Meaning("water", consuming.water),
    ("fill", "pour"): Meaning("fill", consuming.fill, "up out"),
    ("play", "nod", "shake"): _GESTURE,
}
MEANINGS = {verb: meaning for verbs, meaning in _MEANINGS.items() for verb in verbs}
_FEELING = Meaning("feel", waiting.feel, "lasts", Channel.FACE)
_ADVERBS = {
    *lexicon.FAST,
    *lexicon.SLOW,
    *lexicon.FILLERS,
    *lexicon.MANNERS,
    *FEELING_WORDS,
    HAND_IN_HAND,
}
_CAN_LAST = {*TIMED, Aside.LOOK, Aside.CLIP}


@dataclass
class Part:
    """What one subject does for one clause."""

    actor: int
    verb: str
    target: int = NOTHING
    moves: list[Move] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    found: list[int] = field(default_factory=list)
    handled: set[int] = field(default_factory=set)
    """Its props, and whatever else their phrases might have meant."""
    mood: Mood | None = None
    """What the clause has it feel."""


class Planner:
    def __init__(self, world: Surroundings, definitions: dict[str, Definition]) -> None:
        self.world, self._definitions = world, definitions

    def channel_of(self, clause: Clause) -> Channel:
        if clause.verb in self._definitions:
            return Channel.BODY
        clips = [clip for thing in self.world.things for clip in thing.clips]
        return (_meaning_of(clause, clips) or _GESTURE).channel

    def subjects(self, clause: Clause, memory: Memory, owner: str) -> tuple[list[int], list[Note]]:
        """With none named: those of the clause before, or whoever's text it is."""
        if clause.verb == VOICE_OVER:
            return [NOTHING], []
        world = self.world
        own = [world.index[owner]] if owner in world.index else []
        is_pause = clause.verb == "wait" and clause.written.lower() in {"wait", "pause"}
        if clause.subject is None:
            found = memory.subjects or own or (world.cast if len(world.cast) == 1 else [])
            if is_pause and not (own or clause.parts):
                return [NOTHING], []
            if not found:
                raise Refusal(f"'{clause.text}' does not say who. Begin with a character's name.")
            notes = []
        else:
            resolver = Resolver(world, memory, (own or memory.subjects or [0])[0], "")
            try:
                found = resolver.resolve(clause.subject, lambda k: world.sort[k] >= Sort.CHARACTER)
            except Refusal as refusal:
                if not clause.subject.text.istitle() or not str(refusal).endswith("its Noun."):
                    raise
                name = clause.subject.text
                raise Refusal(
                    f"there is no '{name}'. Name a character so, or put 'Person {name}' on the "
                    "first line."
                ) from None
            notes = resolver.notes
        for actor in found:
            if world.sort[actor] < Sort.CHARACTER:
                raise Refusal(f"{world.name(actor)} is not a character. Set its Role to Agent.")
        both = [actor for actor in found if actor in memory.subjects]
        if both and clause.during and self._take_the_body(clause, clause.during):
            check_overlap(clause, world.name(both[0]))
        memory.subjects = found
        return found, notes

    def part(self, clause: Clause, memory: Memory, actor: int, depth: int = 0) -> Part:
        if clause.verb in self._definitions:
            return self._defined(clause, memory, actor, depth)
        if clause.verb == VOICE_OVER:
            return Part(NOTHING, "say", moves=[talking.say_unseen(clause)])
        meaning = _meaning_of(clause, () if actor == NOTHING else self.world.things[actor].clips)
        if meaning is None and clause.verb in {"be", *STATES}:
            raise Refusal(
                f"'{clause.text}' is not something to do. Put it after 'when', or name one "
                f"feeling: {', '.join(FEELINGS)} or {CALM}."
            )
        if meaning is None:
            raise Refusal(
                f"'{clause.text}' is not something to do. Put it after 'when', or use a verb "
                "from the phrase book."
            )
        plan = Plan(clause, self.world, memory, actor, meaning.verb)
        plan.stays_put = is_at_rest(clause)
        try:
            detours = take_out_detours(plan)
            check_sense(plan, is_an_action=meaning.verb in ACTIONS)
            _check_extras(plan, meaning)
            if detours and clause.verb in {"go", "run"} and not plan.clause.parts:
                go_on_beyond(plan, detours[-1][1])
            else:
                plan_on_stage(plan, meaning.plan)
            if detours:
                add_detours(plan, detours)
        except Refusal as refusal:
            raise _with_clip_offered(plan, refusal) from None
        if clause.until and plan.moves[-1:] and plan.moves[-1].deed in _CAN_LAST:
            until = awaited(clause.until, self.world, memory, actor)
            plan.moves[-1] = replace(plan.moves[-1], until=until, lasts=clause.lasts)
        if actor != NOTHING and self.world.sort[actor] == Sort.CROWD:
            _check_for_crowd(plan)
        resolver = plan.resolver
        props = {prop for move in plan.moves for prop in (move.thing, *move.brings)} - {NOTHING}
        props |= {other for prop in props for other in resolver.alternatives.get(prop, ())}
        found = resolver.notes, resolver.found, props
        return Part(actor, plan.verb, plan.target, plan.moves, *found, mood_in(clause.adverbs))

    def _take_the_body(self, *clauses: Clause) -> bool:
        return all(self.channel_of(clause) == Channel.BODY for clause in clauses)

    def _defined(self, clause: Clause, memory: Memory, actor: int, depth: int) -> Part:
        if depth >= DEEPEST_DEFINITION:
            raise Refusal(
                f"'{clause.verb}' is defined through more than {DEEPEST_DEFINITION} other verbs, "
                "or through itself. Write its steps with built-in verbs."
            )
        definition, whole = self._definitions[clause.verb], Part(actor, clause.verb)
        plan = Plan(clause, self.world, memory, actor, clause.verb)
        _check_extras(plan, Meaning("", waiting.wait, " ".join(definition.pattern.particles)))
        given = _arguments(plan, definition.pattern)
        whole.notes, whole.found = plan.resolver.notes, plan.resolver.found
        first = next(iter(given), "")
        for one in given.get(first, [NOTHING]):
            chosen = {**given, first: [one]} if first else {}
            for things in reversed(chosen.values()):
                memory.mention(things)
            for step in definition.body:
                step = _with_arguments(step, chosen, self.world)
                doer = self.subjects(step, replace(memory), "")[0][0] if step.subject else actor
                part = self.part(step, memory, doer, depth + 1)
                whole.moves += part.moves
                whole.notes += part.notes
                whole.handled |= part.handled
                if len(whole.moves) > MOST_MOVES:
                    raise Refusal(f"'{clause.text}' takes more than {MOST_MOVES} moves. Divide it.")
        whole.target = whole.found[0] if whole.found else NOTHING
        return whole


def _meaning_of(clause: Clause, clips: Collection[str]) -> Meaning | None:
    """None for a verb that only tells a state. A clip comes before the action of its name."""
    is_a_state = clause.verb in {"be", *STATES} or clause.lemma in {"look", "get"}
    if is_a_state and mood_in(clause.adverbs) and not (clause.parts or clause.particles):
        return _FEELING
    if HAND_IN_HAND in clause.adverbs and clause.verb in {"go", "run", "return"}:
        return Meaning("go", acting.walk_hand_in_hand, _GOING_TAKES)
    has_an_object = any(part.relation in {"", "with"} for part in clause.parts)
    is_a_clip = clause.verb in clips and not clause.lemma
    is_a_clip &= not (has_an_object and clause.verb in ACTION_WORDS)
    if not is_a_clip and (name := action_asked(clause) or _action_played(clause, clips)):
        kind = ACTIONS[name].kind
        channel = Channel.GESTURE if kind == Kind.GESTURE else Channel.BODY
        takes = f"{PARTICLES.get(name, '')} lasts times"
        takes += " until" if kind == Kind.GESTURE else ""
        return Meaning(name, partial(acting.act, name=name), takes, channel)
    if clause.verb in (*lexicon.VERBS.values(), *STATES) and not is_a_clip:
        return MEANINGS.get(clause.verb)
    return _GESTURE


def _action_played(clause: Clause, clips: Collection[str]) -> str:
    """`Plays the piano` and `plays with the dog` name no clip."""
    if clause.verb != "play" or not clause.parts:
        return ""
    first = clause.parts[0]
    wanted = "".join(word for word in first.phrase.words if word != "clip")
    is_a_thing = first.relation in {"with", "on", "at"} or bool(
        first.phrase.determiner or first.phrase.owner
    )
    is_a_clip = "clip" in first.phrase.words or wanted in ("nod", "shake", *map(squashed, clips))
    return "play" if is_a_thing and not is_a_clip else ""


def _check_extras(plan: Plan, meaning: Meaning) -> None:
    """Nothing that was typed is dropped without a word."""
    clause, allowed = plan.clause, meaning.takes.split()
    if clause.times > MOST_TIMES or clause.times < 1:
        raise Refusal(f"something can be done from 1 to {MOST_TIMES} times. Ask for fewer.")
    extras = {
        "quote": clause.quote is not None and f'"{clause.quote}"',
        "lasts": clause.lasts and "a length of time",
        "metres": clause.metres and "a distance",
        "times": clause.times > 1 and f"{clause.times} times",
        "by_frame": clause.by_frame is not None and "by frame",
        "until": clause.until and f"until {clause.until.text}",
        **{word: word for word in clause.particles},
    }
    for name, words in extras.items():
        if words and name not in allowed:
            raise plan.stray(str(words))
    for adverb in set(clause.adverbs) - _ADVERBS:
        text = f"'{adverb}' changes nothing. Only those for a feeling, a pace or a walk do."
        plan.note(Level.INFO, text)


def _with_clip_offered(plan: Plan, refusal: Refusal) -> Refusal:
    """Where the words are also the name of one of the character's clips."""
    clause = plan.clause
    name = " ".join([clause.lemma, *clause.particles])
    if plan.actor == NOTHING or clause.parts or name not in plan.world.things[plan.actor].clips:
        return refusal
    return Refusal(f"{refusal} For the clip alone, write 'plays {name}'.")


def _check_for_crowd(plan: Plan) -> None:
    if plan.verb == _FEELING.verb:
        raise Refusal(f"{plan.who} is a crowd. Set its Emotion, or change that with an event.")
    if any(isinstance(move.deed, Aside) and move.deed != Aside.CLIP for move in plan.moves):
        raise Refusal(
            f"{plan.who} is a crowd, which cannot speak, look, point or nod as one. Give "
            f"'{plan.clause.written}' to a single character."
        )


def _arguments(plan: Plan, pattern: Clause) -> dict[str, list[int]]:
    """What each of `something`, `someone` and `somewhere` is in one use of a defined verb."""
    parts, starts = plan.clause.parts, list[int]()
    for slot in pattern.parts:
        after = starts[-1] + 1 if starts else 0
        found = [k for k in range(after, len(parts)) if parts[k].relation == slot.relation]
        if not found or (not starts and found[0]):
            raise plan.lacks(pattern.text)
        starts.append(found[0])
    if parts and not starts:
        raise plan.stray(parts[0].text)
    given = {}
    for slot, start, end in zip(pattern.parts, starts, [*starts[1:], len(parts)], strict=False):
        name = "".join(slot.phrase.words)
        suits = plan.is_cast if name == "someone" else None
        given[name] = plan.resolver.resolve(plan.phrase(parts[start:end], [slot.relation]), suits)
    return given


def _with_arguments(step: Clause, given: dict[str, list[int]], world: Surroundings) -> Clause:
    def filled(phrase: Phrase) -> Phrase:
        things = given.get("".join(phrase.words), [])
        text = " and ".join(world.things[thing].name for thing in things)
        return Phrase(text, meant=tuple(things)) if things else phrase

    parts = tuple(Qualifier(p.relation, filled(p.phrase), *p[2:]) for p in step.parts)
    return replace(step, parts=parts, subject=step.subject and filled(step.subject))
