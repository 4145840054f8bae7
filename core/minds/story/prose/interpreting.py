"""Reads one sentence of prose: for each clause, the first wording that the cast can act."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from ....english import verb_of
from ....vocabulary.nouns import Nouns, squashed
from ....vocabulary.referents import Memory, Note, Refusal, Surroundings
from ....vocabulary.things import NOTHING
from ....world.messages import Level
from .. import lexicon
from ..feeling_words import FEELING_WORDS, plainest_word
from ..grammar import unknown_verb
from ..words import quoted
from .acts import SAYING, acts_in
from .chunking import Complement, Nominal
from .masking import Known
from .predicates import DENIALS, NO_VERB, Factuality, Predicate, predicates_in
from .referring import BODY, Referrer
from .rewording import Wording, manner_of, measure_of, wordings
from .table import NO_MOTION, NOTHING_TO_ACT, Table

MOST_WORDINGS = 24  # tried for one clause
WITHOUT_A_VERB, ANY_VERB = "(no verb)", "(any other verb)"
_FOLLOWING = {"followed", "accompanied"}
_TRAVEL = {"go", "walk", "run", "enter", "exit", "leave", "hurry", "return"}
_ARRIVING = {"enter", "come", "return", "appear", "reappear", "arrive"}
_PRONOUNS = {"he", "she", "they", "both", "all", "everyone"}
_PHRASAL = {"pick", "hold", "put", "throw"}
_PRONOUN_LAST = re.compile(r"^(up|down|back) (it|them)\b")
_NOUNS = Nouns()


class Stagehand(Protocol):
    """What a rehearsal offers to one who is trying out wordings."""

    world: Surroundings

    def memory(self) -> Memory: ...

    def talk(self) -> str: ...

    def knows(self, verb: str) -> bool: ...

    def recall(self, subjects: list[int], things: list[int]) -> None:
        """Have pronouns know of what is spoken of and not acted. No things is one not found."""

    def act(self, sentence: str, alongside: bool, on_the_spot: bool) -> str:
        """Returns the sentence as it is taken, or raises a Refusal and changes nothing."""


@dataclass
class Reading:
    sentences: list[str] = field(default_factory=list)
    """In phrase-book words."""
    left_out: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    has_spoken: bool = False


class Interpreter:
    def __init__(self, stagehand: Stagehand, table: Table, known: Known) -> None:
        self._stagehand, self._table, self._known = stagehand, table, known
        self._reading = Reading()
        self._travel: tuple[list[int], Wording] | None = None
        """Who last went somewhere, and how, for `followed by`."""
        self._has_acted = False

    def read(self, text: str) -> Reading:
        self._reading, self._has_acted = Reading(), False
        for predicates in predicates_in(text, self._known):
            shared = None
            for predicate in predicates:
                subject = predicate.subject or shared
                shared = shared if predicate.is_aside else subject
                for act in acts_in(self._inheriting(predicate, subject)):
                    self._read(act)
        return self._reading

    def _inheriting(self, predicate: Predicate, subject: Nominal | None) -> Predicate:
        """A part of a body is carried on to `and rests`, but not to `and sits down`."""
        is_a_part = subject is not None and subject.head in BODY
        is_placed = any(each.preposition and each.nominal for each in predicate.complements)
        return predicate if is_a_part and not is_placed else replace(predicate, subject=subject)

    def _referrer(self, actors: Sequence[int] = (), arrives: bool = False) -> Referrer:
        memory, talk = self._stagehand.memory(), self._stagehand.talk()
        memory = replace(memory, subjects=list(actors) or memory.subjects)
        return Referrer(self._stagehand.world, memory, talk, [*actors, NOTHING][0], arrives)

    def _read(self, predicate: Predicate) -> None:
        actors = self._actors(predicate)
        if predicate.written.lower() in _FOLLOWING and self._follow(predicate, actors):
            return
        if not actors:
            self._without_an_actor(predicate)
        elif predicate.factuality == Factuality.DESCRIBES:
            self._pass_over(predicate, actors)
        elif predicate.factuality == Factuality.UNDERGONE:
            self._undergo(predicate, actors)
        else:
            try:
                self._act(predicate, actors)
            except Refusal as refusal:
                is_a_manner = predicate.alongside and not predicate.complements
                is_a_manner &= "go" in dict(self._table.synonyms_of(predicate.verb, False))
                if not (predicate.is_tentative or is_a_manner):
                    self._reading.notes.append(Note(Level.WARNING, str(refusal)))
                self._pass_over(predicate, actors)

    def _undergo(self, predicate: Predicate, actors: list[int]) -> None:
        """`Is startled` is a feeling, and the table has a few such as `be convulsed`."""
        word = predicate.written.lower()
        state = replace(predicate, verb=f"be {word}", adverbs=(word, *predicate.adverbs))
        try:
            self._act(state, actors)
        except Refusal:
            if not self._feel(state, actors):
                self._pass_over(predicate, actors)

    def _actors(self, predicate: Predicate) -> list[int]:
        is_inwards = any(each.preposition in {"in", "back"} for each in predicate.complements[:1])
        arrives = predicate.verb in _ARRIVING or (predicate.verb in _TRAVEL and is_inwards)
        world, referrer = self._stagehand.world, self._referrer(arrives=arrives)
        if predicate.subject is None or predicate.subject.head in {"himself", "herself"}:
            return self._stagehand.memory().subjects or world.cast[: len(world.cast) == 1]
        actors = referrer.people(predicate.subject)
        others = [each.nominal for each in predicate.complements if "except" in each.preposition]
        excepted = [who for each in others if each for who in referrer.people(each)]
        return [who for who in actors if who not in excepted]

    def _without_an_actor(self, predicate: Predicate) -> None:
        """It is description, unless it reads as the act of someone who is not in the cast."""
        subject, verb = predicate.subject, predicate.verb
        is_an_act = predicate.factuality == Factuality.HAPPENS and not self._is_a_state(verb)
        is_an_act &= verb != NO_VERB and (verb in self._table or verb in lexicon.VERBS)
        if is_an_act and subject is None:
            text = f"'{predicate.text}' does not say who. Begin with a character's name."
            self._reading.notes.append(Note(Level.WARNING, text))
        elif is_an_act and subject and (thing := self._is_unrigged(subject, verb)):
            text = f"{thing} is not a character. Set its Role to Agent."
            self._reading.notes.append(Note(Level.WARNING, text))
        elif is_an_act and subject and self._is_someone(subject):
            self._reading.notes.append(Note(Level.WARNING, self._referrer().why_none(subject)))
        self._pass_over(predicate, [])

    def _is_a_state(self, verb: str) -> bool:
        senses = self._table.senses_of(verb)
        return any(each.is_open and each.readings == (NOTHING_TO_ACT,) for each in senses)

    def _is_unrigged(self, subject: Nominal, verb: str) -> str:
        """The name of an object of the user's that is told to act as a character would."""
        world, found = self._stagehand.world, self._referrer().referent(subject)
        if not (found and found.things) or world.things[found.things[0]].is_stand_in:
            return ""
        is_named = squashed(subject.text) == squashed(world.things[found.things[0]].name)
        goes = verb in {"walk", "sit", "jump"} or (is_named and verb in _TRAVEL)
        return world.name(found.things[0]) if goes or self._is_someone(subject) else ""

    def _is_someone(self, subject: Nominal) -> bool:
        noun = _NOUNS.known(squashed(subject.head))
        if noun or subject.head in _PRONOUNS:
            return not noun or "character" in _NOUNS.kinds_of(noun)
        is_named = subject.text.split()[-1][0].isupper() and not subject.head.endswith("s")
        return is_named and subject.head not in {*lexicon.PRONOUNS, "we", "this", "that"}

    def _pass_over(self, predicate: Predicate, actors: list[int]) -> None:
        """Later pronouns may still mean what it speaks of."""
        self._reading.left_out.append(predicate.text)
        referrer = self._referrer(actors)
        nominals = [Complement("", predicate.subject)] * (not actors) + [*predicate.complements]
        if actors and not (predicate.is_aside or actors[1:]):
            self._stagehand.recall(actors, actors)
        for each in reversed([each for each in nominals if each.nominal]):
            found = each.nominal and referrer.referent(each.nominal)
            if found and found.things:
                self._stagehand.recall([], list(found.things[:1]))
            elif actors and _is_a_lost_object(each) and predicate.factuality == Factuality.HAPPENS:
                self._stagehand.recall([], [])

    def _act(self, predicate: Predicate, actors: list[int]) -> None:
        referrer = self._referrer(actors)
        verb = predicate.verb or WITHOUT_A_VERB
        if predicate.factuality == Factuality.ATTEMPTED:
            verb = f"try to {verb}"
        if predicate.quote is not None and predicate.verb in SAYING:
            found = self._speeches(predicate, referrer)
        else:
            found = wordings(replace(predicate, verb=verb), self._table, referrer)
        if verb_of(verb) and not (verb in self._table or self._stagehand.knows(verb)):
            found = wordings(replace(predicate, verb=ANY_VERB), self._table, referrer)
        refusals: list[tuple[Wording, Refusal]] = []
        for wording in found[:MOST_WORDINGS]:
            if wording.words == NO_MOTION:
                raise _no_such_sense(predicate)
            if not all(each.is_literal or wording.is_as_likely_as(each) for each, _ in refusals):
                continue
            try:
                self._take(predicate, actors, wording, referrer)
                return
            except Refusal as refusal:
                refusals.append((wording, refusal))
        is_mental = predicate.factuality == Factuality.ATTEMPTED and self._is_a_state(
            predicate.verb
        )
        if predicate.verb != NO_VERB and not is_mental:
            raise self._why_not(predicate, referrer, refusals)
        if not self._feel(predicate, actors):
            self._pass_over(predicate, actors)

    def _speeches(self, predicate: Predicate, referrer: Referrer) -> list[Wording]:
        people = [referrer.people(each.nominal) for each in predicate.complements if each.nominal]
        listener = next((f"to {referrer.named(own).words} " for own in people if own), "")
        return [Wording(f"say {listener}{quoted(predicate.quote or '')}")]

    def _take(
        self, predicate: Predicate, actors: list[int], wording: Wording, referrer: Referrer
    ) -> None:
        reading = self._reading
        # `Turns to go` goes nowhere, and `goes out, swaggering` goes only once.
        is_a_manner = predicate.alongside and self._has_acted and not predicate.complements
        is_a_manner = (is_a_manner or predicate.is_purpose) and wording.words in {"exit", "pace"}
        ways = {each.text for each in predicate.complements}
        is_a_prelude = predicate.leads_on and predicate.verb in {
            "go",
            "come",
            "cross",
            "walk",
            "run",
        }
        if not wording.words or is_a_manner or (is_a_prelude and ways <= {"over", "across"}):
            if not self._feel(predicate, actors):
                self._pass_over(predicate, actors)
            return
        company = [each for each in wording.left_out if self._is_company(wording, each, referrer)]
        actors = actors + [k for c in company if c.nominal for k in referrer.people(c.nominal)]
        left_out = [each.text for each in wording.left_out if each not in company]
        measure = measure_of(predicate)
        try:
            self._perform(predicate, actors, wording._replace(words=f"{wording.words} {measure}"))
        except Refusal:
            if not measure:
                raise
            self._perform(predicate, actors, wording)
            measure = ""
        reading.has_spoken |= predicate.quote is not None and wording.words.startswith("say ")
        kept = manner_of(predicate.adverbs)
        left_out += [word for word in predicate.adverbs if word not in kept]
        reading.left_out += [words for words in left_out if words != measure]
        if wording.doubt:
            reading.notes.append(Note(Level.WARNING, wording.doubt))
        if wording.words.split()[0] in _TRAVEL:
            self._travel = actors, wording

    def _is_company(self, wording: Wording, complement: Complement, referrer: Referrer) -> bool:
        """`Goes out with the footman`."""
        goes_with = wording.words.split()[0] in _TRAVEL and complement.preposition == "with"
        return goes_with and bool(complement.nominal and referrer.people(complement.nominal))

    def _perform(self, predicate: Predicate, actors: list[int], wording: Wording) -> None:
        feeling, way = manner_of([*predicate.adverbs, *wording.adverbs])
        who = self._referrer().named(actors).words + (f" ({feeling})" if feeling else "")
        pronoun = self._stagehand.world.things[actors[0]].pronoun
        own = "their" if actors[1:] else {"he": "his", "she": "her"}.get(pronoun, "their")
        steps = [_conjugated(each, len(actors), own) for each in wording.words.split(", then ")]
        sentence = (
            f"{who} {way} {', then '.join(steps)}" if way else f"{who} {', then '.join(steps)}"
        )
        alongside = predicate.alongside and self._has_acted
        self._reading.sentences.append(
            self._stagehand.act(sentence, alongside, wording.loses_a_goal)
        )
        self._has_acted = True

    def _follow(self, predicate: Predicate, leaders: list[int]) -> bool:
        """`Followed by Tom` has him go the way that the last did."""
        agents = [each.nominal for each in predicate.complements if each.preposition == "by"]
        have_come = self._travel is not None and self._travel[1].words.startswith("enter")
        referrer = self._referrer(arrives=have_come)
        followers = [k for each in agents if each for k in referrer.people(each)]
        if not (followers and leaders):
            return False
        words = f"follow {self._referrer().named(leaders[:1]).words}"
        is_led = self._travel is not None and leaders[0] in self._travel[0]
        wording = self._travel[1] if self._travel and is_led else Wording(words)
        wording = wording._replace(words=wording.words.split(", then ")[0])
        try:
            self._perform(replace(predicate, alongside=True), followers, wording)
            self._travel = leaders + followers, wording
        except Refusal as refusal:
            self._reading.notes.append(Note(Level.WARNING, str(refusal)))
            self._reading.left_out.append(predicate.text)
        return True

    def _feel(self, predicate: Predicate, actors: list[int]) -> bool:
        """Whether it names a feeling, as `sternly` and `is rather startled` do."""
        feeling = manner_of(predicate.adverbs)[0]
        if not feeling or not DENIALS.isdisjoint(predicate.adverbs):
            return False
        wording = Wording(f"be {plainest_word(FEELING_WORDS[feeling])}")
        try:
            self._perform(replace(predicate, adverbs=(), alongside=False), actors, wording)
        except Refusal:
            return False
        return True

    def _why_not(
        self, predicate: Predicate, referrer: Referrer, refusals: list[tuple[Wording, Refusal]]
    ) -> Refusal:
        if predicate.factuality == Factuality.ATTEMPTED:
            return Refusal(f"'{predicate.text}' cannot be acted. Say only what does happen.")
        is_in_the_table = predicate.verb in self._table
        by_table = [refusal for wording, refusal in refusals if not wording.is_literal]
        if not (is_in_the_table or self._stagehand.knows(predicate.verb)):
            return unknown_verb(predicate.written, self._table.verbs())
        for each in (each.nominal for each in predicate.complements if _is_needed(each)):
            if each and each.head not in BODY and not referrer.referent(each):
                return Refusal(referrer.why_none(each))
        return by_table[0] if by_table else _no_such_sense(predicate)


def _is_a_lost_object(complement: Complement) -> bool:
    head = complement.nominal.head if complement.nominal else ""
    return not complement.preposition and head not in {*lexicon.PRONOUNS, *BODY}


def _is_needed(complement: Complement) -> bool:
    return lexicon.PREPOSITIONS.get(complement.preposition, "") in {"", "to", "into", "at", "on"}


def _no_such_sense(predicate: Predicate) -> Refusal:
    return Refusal(
        f"'{predicate.text}' cannot be acted in that sense. Reword it as the phrase book does, "
        "or play a clip."
    )


def _conjugated(words: str, subjects: int, own: str) -> str:
    verb, space, rest = words.strip().partition(" ")
    if verb != "say":
        rest = " ".join(own if word == "my" else word for word in rest.split())
        rest = _PRONOUN_LAST.sub(r"\2 \1", rest) if verb in _PHRASAL else rest
    plural = "are" if verb == "be" else verb
    return (plural if subjects > 1 else lexicon.third_person(verb)) + space + rest
