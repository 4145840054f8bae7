"""Why a clause of prose is not acted, where that is something for the writer to put right."""

from collections.abc import Sequence

from ....vocabulary.nouns import Nouns, squashed
from ....vocabulary.referents import Refusal
from .. import lexicon
from ..grammar import unknown_verb
from .chunking import Nominal
from .factuality import TRAVEL, Factuality
from .predicates import NO_VERB, Predicate
from .referring import BODY, Referrer
from .table import Table

_SOMEONE = {"he", "she", "they", "both", "all", "everyone"}
_NOBODY = {*lexicon.PRONOUNS, "we", "this", "that", "nobody", "nothing", "none"}
_ONLY_OF_THE_LIVING = {"walk", "sit", "jump"}
_NEEDED = {"", "to", "into", "at", "on"}
_NOUNS = Nouns()


def why_nobody(predicate: Predicate, table: Table, referrer: Referrer) -> str:
    """Of a clause whose subject is not in the cast. Nothing, if it only describes."""
    subject, verb, world = predicate.subject, predicate.verb, referrer.world
    is_known = verb != NO_VERB and (verb in table or verb in lexicon.VERBS)
    if predicate.factuality != Factuality.HAPPENS or not is_known or table.is_a_state(verb):
        return ""
    if subject is None:
        return f"'{predicate.text}' does not say who. Begin with a character's name."
    found = referrer.referent(subject)
    if found and found.things and not (thing := world.things[found.things[0]]).is_stand_in:
        is_named = squashed(subject.text) == squashed(thing.name)
        if verb in _ONLY_OF_THE_LIVING or (is_named and verb in TRAVEL) or _is_someone(subject):
            return f"{world.name(found.things[0])} is not a character. Set its Role to Agent."
    return referrer.why_none(subject) if _is_someone(subject) else ""


def why_not(predicate: Predicate, referrer: Referrer, refusals: Sequence[Refusal]) -> Refusal:
    """Of a clause with a known verb. `refusals` are of the table's readings that fitted."""
    if predicate.factuality == Factuality.ATTEMPTED:
        return Refusal(f"'{predicate.text}' cannot be acted. Say only what does happen.")
    for each in predicate.complements:
        is_needed = lexicon.PREPOSITIONS.get(each.preposition, "") in _NEEDED
        nominal = each.nominal if is_needed else None
        if nominal and nominal.head not in BODY and not referrer.referent(nominal):
            return Refusal(referrer.why_none(nominal))
    return refusals[0] if refusals else no_such_sense(predicate)


def no_such_verb(predicate: Predicate, table: Table) -> Refusal:
    return unknown_verb(predicate.written, table.verbs())


def no_such_sense(predicate: Predicate) -> Refusal:
    return Refusal(
        f"'{predicate.text}' cannot be acted in that sense. Reword it as the phrase book does, "
        "or play a clip."
    )


def _is_someone(subject: Nominal) -> bool:
    noun = _NOUNS.known(squashed(subject.head))
    if noun or subject.head in _SOMEONE:
        return not noun or "character" in _NOUNS.kinds_of(noun)
    is_named = subject.text.split()[-1][0].isupper() and not subject.head.endswith("s")
    return is_named and subject.head not in _NOBODY
