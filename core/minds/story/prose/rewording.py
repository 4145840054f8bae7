"""The phrase-book wordings that a clause might have, the most faithful first."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....vocabulary.nouns import singulars
from .. import lexicon
from ..action_words import ACTION_WORDS
from ..feeling_words import FEELING_WORDS, STATES
from ..words import quoted
from .acts import SAYING
from .chunking import APPOSED, STAGE, Complement
from .frames import Match, arrangements, matched, understood
from .predicates import Predicate
from .referring import BODY, SELVES, Referent, Referrer
from .table import NOTHING_TO_ACT, ROUGHLY, SLOT, SOMEWHERE, WITHOUT_A_VERB, Sense, Table

POSTURE_COST = 1.5  # so that `on her knees` is the last phrase to be left out
PARTICLE_COST, ROUGH_COST, OPEN_COST = 0.3, 0.5, 10.0  # against 1 for a phrase that is left out
_MY = re.compile(r"\bmy\b")
_PRONOUN_LAST = re.compile(r"\b(pick|hold|put|throw) (up|down|back) (it|them)\b")
_PATHS = {"to", "into", "onto", "through", "across", "past", "up", "down"}
_AIMS = {*_PATHS, "at", "above", "under", "against", "around"}
_LOCATIVES = {"at", "on", "in"}
_PLACES = {*_AIMS, *_LOCATIVES, "between", "behind", "in front of"}
_IDLE_PARTICLES = {"there", "together", "close", "short", "forth", "tight", "still", "ahead"}
_MEASURES = {*lexicon.SECONDS_IN, "moment", "instant", "while", "time", "way", "little", "bit"}
_MEASURES |= {"beat", "manner", "voice", "tone", "frame", "all", "both", "once", "speed", "pace"}
_NO_GOALS = {*SELVES, *BODY, "side", "stop", "halt", "life", "laughter", "tears", "silence"}
_AIMED = {"go", "walk", "run", "look", "turn", "step", "point", "reach", "gesticulate", "work"}
"""Readings that come out wrong without the place that the writer gave them."""


class Wording(NamedTuple):
    words: str
    """With its verb in the dictionary form. Empty where there is nothing to act."""
    adverbs: tuple[str, ...] = ()
    left_out: tuple[Complement, ...] = ()
    doubt: str = ""
    cost: float = 0.0
    is_literal: bool = False
    loses_a_goal: bool = False
    """Leaving out `to the door` is harmless to a nod, but not to a walk."""
    synonym: int = 0
    """How many verbs it is from the writer's."""

    def is_as_likely_as(self, other: "Wording") -> bool:
        """Once a sense that fits cannot be acted, one that fits worse would be a wrong guess."""
        return self.synonym <= other.synonym and self.cost <= other.cost + ROUGH_COST


def wordings(predicate: Predicate, table: Table, referrer: Referrer) -> list[Wording]:
    if predicate.quote is not None and predicate.verb in {*SAYING, WITHOUT_A_VERB}:
        people = (referrer.people(each.nominal) for each in predicate.complements if each.nominal)
        listener = next((f"to {referrer.named(own).words} " for own in people if own), "")
        return [Wording(f"say {listener}{quoted(predicate.quote)}")]
    found: list[Wording] = []
    has_an_object = any(not each.preposition for each in predicate.complements)
    for synonym, (verb, adverbs) in enumerate(table.synonyms_of(predicate.verb, has_an_object)):
        own: list[Wording] = []
        senses = [each for each in table.senses_of(verb) if each.frame or SOMEWHERE not in adverbs]
        for complements in arrangements(predicate.complements):
            for sense in senses:
                if match := matched(sense, complements, referrer):
                    own += _by_sense(predicate, sense, match, referrer)
            if _may_be_literal(verb, complements, referrer):
                own += _literal(verb, complements, referrer)
        found += [each._replace(adverbs=adverbs, synonym=synonym) for each in own]
    cheapest: dict[str, Wording] = {}
    for each in sorted(found, key=lambda each: each.cost):
        cheapest.setdefault(each.words, each)
    return list(cheapest.values())


def sentence_of(
    wording: Wording, adverbs: Sequence[str], referrer: Referrer, actors: list[int]
) -> str:
    feeling, way = manner_of([*adverbs, *wording.adverbs])
    pronoun = "" if actors[1:] else referrer.world.things[actors[0]].pronoun
    is_a_speech = wording.words.startswith("say ")
    steps = [wording.words] if is_a_speech else _in_person(wording.words, pronoun).split(", then ")
    done = ", then ".join(
        _plural(each) if actors[1:] else lexicon.third_person(each) for each in steps
    )
    return " ".join(
        filter(None, [referrer.named(actors).words, feeling and f"({feeling})", way, done])
    )


def _in_person(words: str, pronoun: str) -> str:
    own = {"he": "his", "she": "her"}.get(pronoun, "their")
    return _PRONOUN_LAST.sub(r"\1 \3 \2", _MY.sub(own, words))


def _plural(words: str) -> str:
    return f"are {words.removeprefix('be ')}" if words.startswith("be ") else words


def manner_of(adverbs: Sequence[str]) -> tuple[str, str]:
    """The first word for a feeling, and the first for a pace or a walk."""
    ways = {*lexicon.FAST, *lexicon.SLOW, *lexicon.MANNERS} - {*lexicon.VERBS, *FEELING_WORDS}
    feeling = next((word for word in adverbs if word in FEELING_WORDS), "")
    return feeling, next((word for word in adverbs if word in ways), "")


def measure_of(predicate: Predicate) -> str:
    """`Twice`, `three times` or `for 3 seconds`, which the phrase book has too."""
    counted = [each.text for each in predicate.complements if _is_counted(each) and _is_idle(each)]
    counted = [text for text in counted if "minute" not in text]  # a writer's minutes are not meant
    return next(iter([*({"twice", "thrice"} & {*predicate.adverbs}), *counted]), "")


def _may_be_literal(verb: str, complements: list[Complement], referrer: Referrer) -> bool:
    """The phrase book would take `fixes her eyes` for mending them, and guess at a lost `it`."""
    for each in (each.nominal for each in complements if each.nominal and not each.preposition):
        is_set = f"{verb} her {each.head}" in {*ACTION_WORDS, *lexicon.VERBS}
        is_a_touch = verb == "touch" or ACTION_WORDS.get(verb) in {"pat", "wipe", "hold"}
        if each.head in BODY and each.owner and not (is_set or is_a_touch):
            return False
        if each.head in SELVES and sum(bool(other.nominal) for other in complements) > 1:
            return False
        if each.head in {"it", "them"} and not referrer.referent(each):
            return False
    return verb.isalpha() and verb not in {"be", *STATES}


def _by_sense(
    predicate: Predicate, sense: Sense, match: Match, referrer: Referrer
) -> Iterator[Wording]:
    if not (sense.is_open or all(_may_go(each, match.has_a_goal) for each in match.rest)):
        return
    is_aimed = any(_is_an_aim(each, referrer) for each in match.rest[:2])
    is_from = not match.slots and any(_relation(each) == "from" for each in match.rest)
    is_from_here = is_from and any(e.nominal and referrer.referent(e.nominal) for e in match.rest)
    if (is_aimed or is_from_here) and not (sense.frame or sense.is_open):
        return
    # In `looks from the hill`, it is not what was last spoken of that is looked at.
    says_where = not match.has_a_goal and (is_aimed or is_from)
    cost = _cost(match.rest) + OPEN_COST * (sense.is_open and not sense.frame)
    for reading in sense.readings:
        is_rough, words = reading.startswith(ROUGHLY), reading.removeprefix(ROUGHLY)
        slots = [each[0] for each in SLOT.finditer(words)]
        fillers = [match.slots.get(slot) or understood(slot, referrer) for slot in slots]
        if None in fillers or (says_where and {*slots} - {*match.slots}):
            continue
        for slot, filler in zip(slots, fillers, strict=True):
            words = words.replace(slot, filler.words if filler else "")
        words = "" if words == NOTHING_TO_ACT else words
        doubts = [each.doubt for each in fillers if each]
        doubts += [f"there is no motion for '{predicate.text}', so another stands in."] * is_rough
        lost = [each for each in match.rest if not (slots and _relation(each) in _LOCATIVES)]
        doubts += [_doubt(lost, referrer)] * (not match.has_a_goal)
        doubts += [_lost_aim(words, match.rest)] * (
            not (slots or match.has_a_goal or sense.is_open)
        )
        unused = [each for slot, each in match.fillers.items() if slot not in slots]
        yield Wording(
            words,
            left_out=(*match.rest, *unused),
            doubt=next(filter(None, doubts), ""),
            cost=cost + ROUGH_COST * is_rough,
            loses_a_goal=not (sense.is_open or match.has_a_goal) and _has_a_goal(match.rest),
        )


def _literal(verb: str, complements: list[Complement], referrer: Referrer) -> Iterator[Wording]:
    """The writer's own verb, with less and less of what follows it."""
    found = [(each, _said(each, referrer)) for each in complements]
    for place, (each, _) in enumerate(found[1:], start=1):
        if each.nominal and each.nominal.determiner == STAGE and found[place - 1][0].nominal:
            found[place] = each, Referent(f"on the {each.nominal.head}")  # `the door, left`
    kept = [(each, said) for each, said in found if said]
    while True:
        has_a_goal = any(each.preposition and each.nominal for each, _ in kept)
        for own in (kept, [pair for pair in kept if pair[0].nominal or not has_a_goal]):
            rest = [each for each in complements if each not in dict(own)]
            doubts = [said.doubt for _, said in own] + [_doubt(rest, referrer)] * (not has_a_goal)
            yield Wording(
                " ".join([verb, *(said.words for _, said in own)]),
                left_out=tuple(rest),
                doubt=next(filter(None, doubts), ""),
                cost=_cost(rest),
                is_literal=True,
                loses_a_goal=_has_a_goal(rest),
            )
        droppable = [pair for pair in kept if pair[0].nominal and _may_go(pair[0], has_a_goal)]
        if not droppable:
            return
        kept.remove(droppable[-1])


def _said(complement: Complement, referrer: Referrer) -> Referent | None:
    """In phrase-book words, or None if it is to be left out."""
    nominal, preposition = complement.nominal, complement.preposition
    if preposition == APPOSED or _is_idle(complement):
        return None
    if nominal is None:
        return Referent(preposition)
    if nominal.determiner == STAGE:
        return Referent(nominal.head)
    if found := referrer.referent(nominal):
        return Referent(f"{preposition} {found.words}".strip(), found.things, found.doubt)
    if nominal.head in BODY or (nominal.head,) in lexicon.FLOORS:
        owner = referrer.other_owner(nominal)
        whose = "my" if nominal.owner else "the"
        if not referrer.is_own(nominal) and owner >= 0:
            whose = f"{referrer.named([owner]).words}'s"
        return Referent(f"{preposition} {whose} {nominal.head}".strip())
    is_needed = _is_counted(complement) or not _may_go(complement, has_a_goal=False)
    return Referent(complement.text) if is_needed else None


def _doubt(left_out: Sequence[Complement], referrer: Referrer) -> str:
    """To leave out a thing that is in the scene is to lose something that would be seen."""
    for each in left_out:
        found = each.nominal and not _is_idle(each) and referrer.referent(each.nominal)
        if found and found.things and _relation(each) in {"", *_PLACES}:
            is_someone = found.things[0] in referrer.world.cast and _relation(each) != "on"
            is_where = referrer.world.names.is_a(found.things[0], "room", "floor")
            if not (is_someone or is_where):
                return _is_left_out(each)
    return ""


def _lost_aim(words: str, left_out: Sequence[Complement]) -> str:
    """A look or a move that has lost where it was bound, whether or not the scene has that."""
    aims = (each for each in left_out if _relation(each) in {"to", "into", "onto", "at", "on"})
    lost = next(filter(_names_a_place, aims), None)
    return _is_left_out(lost) if lost and words.partition(" ")[0] in _AIMED else ""


def _is_left_out(complement: Complement) -> str:
    return f"'{complement.text}' cannot be acted, and is left out. Reword it, or key it."


def _names_a_place(complement: Complement) -> bool:
    """`The chest of drawers` does, though `her chest` does not."""
    nominal = complement.nominal
    if nominal is None or _is_idle(complement):
        return False
    return nominal.head not in _NO_GOALS or bool(nominal.of and not nominal.owner)


def _relation(complement: Complement) -> str:
    return lexicon.PREPOSITIONS.get(complement.preposition, complement.preposition)


def _may_go(complement: Complement, has_a_goal: bool) -> bool:
    """A particle or an object that is left out may have given the verb another sense."""
    nominal = complement.nominal
    if nominal is None:
        return has_a_goal or _is_idle(complement)
    return bool(complement.preposition) or _is_idle(complement) or nominal.determiner == STAGE


def _is_idle(complement: Complement) -> bool:
    if complement.nominal is None:
        return complement.preposition in _IDLE_PARTICLES
    head = complement.nominal.head
    if head == "second" and complement.nominal.determiner == "the":
        return False
    return head in SELVES or not _MEASURES.isdisjoint([head, *singulars(head)])


def _is_counted(complement: Complement) -> bool:
    modifiers = complement.nominal.modifiers if complement.nominal else ()
    return any(word in lexicon.NUMBERS or word[0].isdigit() for word in modifiers)


def _has_a_goal(complements: Sequence[Complement]) -> bool:
    return any(_relation(each) in _PATHS and _names_a_place(each) for each in complements)


def _is_an_aim(complement: Complement, referrer: Referrer) -> bool:
    nominal, relation = complement.nominal, _relation(complement)
    if nominal is None or not _names_a_place(complement):
        return False
    return relation in _AIMS or (relation in _PLACES and bool(referrer.referent(nominal)))


def _cost(left_out: Sequence[Complement]) -> float:
    return sum(_cost_of(each) for each in left_out if not _is_idle(each))


def _cost_of(complement: Complement) -> float:
    if complement.nominal is None:
        return PARTICLE_COST
    return POSTURE_COST if complement.nominal.head in {"knee", "knees", "feet"} else 1
