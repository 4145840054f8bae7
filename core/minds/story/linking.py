"""What the word between two clauses, and the form of their verbs, say of who acts and when."""

from dataclasses import replace

from ...acting import ACTIONS
from ...acting.action import Kind
from ...vocabulary.referents import Refusal
from . import lexicon
from .action_words import action_asked
from .syntax import Clause

_BEFORE_A_PURPOSE = {"go", "run", "approach", "return", "leave", "stop", "wait", "face", "turn"}
_BEFORE_A_PURPOSE |= {"stand", "sit", "pick up", "take", "put", "open", "close", "look"}
"""After any other verb, `to` may begin what someone else is to do."""
_BODY = {*lexicon.VERBS.values()} - {"say", "tell", "talk", "look", "watch", "point", "nod"}
_BODY -= {"shake", "play"}


def joined(first: Clause, link: str, second: Clause) -> tuple[Clause, Clause]:
    if link == "to" and first.verb not in _BEFORE_A_PURPOSE:
        raise Refusal(
            f"'to {second.text}' does not say who does that. Give it a sentence of its own."
        )
    if second.written.lower() == "left" and not (second.subject or second.parts):
        raise Refusal("'left' could be a way or a verb. Write 'leaves', or name a place to go to.")
    if link == "and" and first.is_inflected and not second.is_inflected:
        _check_agreement(first, second)
    if not link and first.is_participle and first.subject is None and second.subject:
        # `Picking up the cup, Mia goes out.`
        first, second = replace(first, subject=second.subject), replace(second, subject=None)
    has_a_participle = not link and first.is_participle != second.is_participle
    if second.alongside:
        second = replace(second, during=first)
    elif has_a_participle and second.subject is None:
        is_aside = any(each.verb not in _BODY for each in (first, second))
        # `Sits on the bed, crying` cries once she is there, and not on the way.
        is_aside &= not (second.is_participle and action_asked(second) and _settles(first))
        second = replace(second, during=first, alongside=is_aside)
    return first, second


def _settles(clause: Clause) -> bool:
    action = ACTIONS.get(action_asked(clause))
    return clause.verb == "sit" or (action is not None and action.kind == Kind.POSTURE)


def _check_agreement(first: Clause, second: Clause) -> None:
    """What follows `and` may belong to the object before it."""
    subject = second.subject
    is_one_name = subject and len(subject.words) == 1 and not (subject.determiner or subject.also)
    if is_one_name and first.verb == "watch":
        raise Refusal(
            f"'{first.text} and {second.text}' is two things in one. Say what they do, and then "
            "'Meanwhile' and who watches."
        )
    if second.text == second.written and first.parts and not first.parts[0].relation:
        raise Refusal(
            f"'{second.text}' could be a verb or a thing. Write 'the {second.text}' or "
            f"'then {second.text}'."
        )
