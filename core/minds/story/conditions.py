"""English conditions, such as `Mia is in the kitchen`, as the shared tree of percepts."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...acting import ACTIONS
from ...acting.action import Kind
from ...vocabulary.nouns import Nouns
from ...vocabulary.percepts import PERCEPTS, And, Ask, Condition, Not, Of, Or, Scope, nodes
from ...vocabulary.referents import Memory, Phrase, Refusal, Resolver, Surroundings
from ...vocabulary.referents.rooms import Region
from ...vocabulary.things import NOTHING
from ...world.messages import OffbookError
from ...world.semantics import Semantics, Sort
from ...world.take import Happened
from .action_words import action_asked, part_in
from .grammar import WHAT_TO_ASK, parse_state
from .reading import vocabulary_of
from .syntax import Clause, Script
from .words import words_in

ARRIVED = Scope(1.0)
_PLACED = {"be", "go", "run", "approach", "arrive", "return", "stand", "take"}
_STANDING = Not(Ask("seated"))
_HAS_LET_GO = Or((Ask("after", Happened.PUT_DOWN), Ask("after", Happened.THREW)))
_OF_SUBJECT: dict[str, Condition] = {
    **dict.fromkeys(("seated", "sit"), Ask("seated")),
    **dict.fromkeys(("say", "tell", "talk"), Ask("speaking")),
    **dict.fromkeys(("go", "run"), Ask("moving")),
    "stand": And((Ask("after", Happened.STOOD_UP), _STANDING)),
    "finish": And((Ask("after", Happened.SPOKE), Not(Ask("speaking")))),
    "stop": And((Ask("after", Happened.ARRIVED), Not(Ask("moving")))),
    "arrive": Ask("event", Happened.ARRIVED),
    "drink": Ask("event", Happened.DRANK),
    "eat": Ask("event", Happened.ATE),
    "still": Not(Ask("moving")),
}
_OF_OBJECT = {"see": "see", "hear": "hear", "touch": "touch", "chase": "touch"}
_OF_OBJECT |= dict.fromkeys(("have", "pick up", "take", "carry"), "holding")


class Awaited(NamedTuple):
    condition: Condition
    text: str
    about: tuple[int, ...]
    """The characters and things that it mentions."""

    @property
    def is_open_to_others(self) -> bool:
        """Whether someone whom it does not mention could make it hold."""
        asks = [node.percept for node in nodes(self.condition) if isinstance(node, Ask)]
        return not {"exists", "open"}.isdisjoint(asks)


def parse_english_condition(text: str, semantics: Semantics) -> Condition:
    """For a condition on its own, outside any story."""
    try:
        vocabulary = vocabulary_of(Script(), semantics.things)
        state = parse_state(text, [word for word in words_in(text) if word.key != "."], vocabulary)
        world = Surroundings(semantics, Nouns())
        return awaited(state, world, Memory(), world.cast[0] if world.cast else NOTHING).condition
    except Refusal as refusal:
        raise OffbookError(f"In '{text}', {refusal}") from None


def awaited(state: Clause, world: Surroundings, memory: Memory, actor: int) -> Awaited:
    assert state.subject is not None
    finder = _Finder(world, memory, actor)
    subjects, needs_all = finder.things(state.subject, as_subject=True)
    parts = tuple(finder.of(subject, state) for subject in subjects)
    condition: Condition = And(parts) if needs_all else Or(parts)
    memory.mention(subjects[:1])
    return Awaited(Not(condition) if state.negated else condition, state.text, (*finder.about,))


class _Finder:
    def __init__(self, world: Surroundings, memory: Memory, actor: int) -> None:
        self._world, self._memory, self._actor = world, memory, actor
        self.about: list[int] = []

    def things(self, phrase: Phrase, as_subject: bool = False) -> tuple[list[int], bool]:
        """And whether it must hold of them all. `A guest` is any one of them."""
        resolver = Resolver(self._world, replace(self._memory, uses=[]), self._actor, "")
        is_any = phrase.determiner in {"a", "either"} or phrase.quantity == "any"
        if phrase.pronoun in {"it", "them"} and not as_subject:
            resolver.verb = "when"
        found = resolver.matcher.matches(phrase)[0].tolist() if is_any else resolver.resolve(phrase)
        self.about += found
        return found, not is_any

    def of(self, subject: int, state: Clause) -> Condition:
        name, verb, parts = self._world.things[subject].name, state.verb, state.parts
        if verb == "be" and len(parts) == 1 and not parts[0].relation:
            return self._quality(name, " ".join(parts[0].phrase.words), state)
        is_known = verb in self._world.things[subject].clips or (parts and verb in _OF_OBJECT)
        if not is_known and (action := action_asked(state)):
            return Of(name, self._acted(action, state))
        if verb == "be" and state.particles == ("still",):
            return Of(name, _OF_SUBJECT["still"])
        if verb in {"open", "close"}:
            doors = self._names(state) if parts else name
            return self._quality(doors, "open" if verb == "open" else "closed", state)
        if verb == "leave":
            here = self._world.room_of(np.array([subject]))[0]
            if parts or here != NOTHING:
                room = self._names(state) if parts else self._world.things[here].name
                return Of(name, Not(Ask("in", room)))
        if not parts or (verb in {"sit", "say", "tell", "talk", "drink", "eat"}):
            if verb in _OF_SUBJECT:
                return Of(name, _OF_SUBJECT[verb])
            if verb in self._world.things[subject].clips or verb in {"nod", "point"}:
                return Of(name, Or((Ask("event", verb), Ask("doing", verb))))
        elif state.lemma == "catch" and not parts[0].relation:
            names = self._names(state)
            return Of(name, Or((Ask("holding", names), Ask("touch", names))))
        elif verb in _OF_OBJECT and not parts[0].relation:
            return Of(name, Ask(_OF_OBJECT[verb], self._names(state)))
        elif verb in {"put", "drop", "throw"} and not parts[0].relation:
            let_go = Not(Ask("holding", self._names(replace(state, parts=parts[:1]))))
            return Of(name, And((_HAS_LET_GO, let_go)))
        elif verb in _PLACED:
            return Of(name, self._place(subject, state))
        raise self._unknown(state)

    def _acted(self, action: str, state: Clause) -> Condition:
        first = next((part.phrase for part in state.parts), None)
        if first is None or ACTIONS[action].kind not in (Kind.TOUCH, Kind.PAIR):
            return Ask("event", action)
        if (whom := (part_in(state.parts, 0) and first.owner) or first).pronoun:
            return Ask("event", action)
        names = (self._world.things[thing].name for thing in self.things(whom)[0])
        return Or(tuple(Ask("event", f"{action} {name}") for name in names))

    def _names(self, state: Clause) -> str:
        first, *rest = state.parts
        found, _ = self.things(first.phrase.qualified(rest))
        return "|".join(self._world.things[thing].name for thing in found)

    def _place(self, subject: int, state: Clause) -> Condition:
        relation = state.parts[0].relation
        if Region.of(state.parts[0].phrase.words):
            raise self._unknown(state)
        names = self._names(state)
        if self._world.sort[self.about[-1]] == Sort.ROOM and relation != "near":
            return Ask("in", names)
        if relation in {"on", "in"}:
            is_cast = self._world.sort[subject] == Sort.CHARACTER
            on_a_seat = is_cast and self._world.names.is_a(self.about[-1], "seat")
            return Ask("seated", names) if on_a_seat else Ask("near", names, Scope(0.1))
        if relation not in {"", "to", "at", "near"}:
            raise self._unknown(state)
        return Ask(
            "near", names, Scope(self._world.semantics.close) if relation == "near" else ARRIVED
        )

    def _quality(self, name: str, word: str, state: Clause) -> Condition:
        if word in {"open", "closed", "shut"}:
            return Ask("open", name) if word == "open" else Not(Ask("open", name))
        if word in {"gone", "eaten", "caught", "destroyed"}:
            return Or((Not(Ask("exists", name)), Of(name, Ask("after", word))))
        if word in _OF_SUBJECT:
            return Of(name, _OF_SUBJECT[word])
        if word in PERCEPTS and not PERCEPTS[word].measures:
            return Of(name, Ask(word))
        raise self._unknown(state)

    def _unknown(self, state: Clause) -> Refusal:
        return Refusal(f"nobody can tell when '{state.text}'. {WHAT_TO_ASK}")
