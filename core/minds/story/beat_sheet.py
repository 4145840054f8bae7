"""Writes down a story's beats as the timeline shows them."""

import re

from ...orders.verb import Verb
from ...vocabulary.things import NOTHING
from ...world import beats
from .dispatch import Dispatch
from .lexicon import third_person
from .meanings import Channel, Part
from .syntax import Clause
from .turns import Turn

_MANNER = r"(?:\([^)]*\) )?(?:\w+ly )?"
_SINGULAR = {"are": "is"}


def entry_for(dispatch: Dispatch, turn: Turn, part: Part, channel: Channel) -> beats.Beat:
    """As one of its subjects begins a clause."""
    view, beat = dispatch.view, turn.beat
    before = turn.thread.cue_for(beat)
    return beats.Beat(
        dispatch.binding.row(part.actor),
        view.step,
        view.stage.clock.steps - 1,
        _label(beat.clause),
        beat.line.source,
        beat.line.number,
        beat.key,
        beat.number,
        needs=_needs(dispatch, part, channel),
        after=before.key if before else "",
        begins_with=beat.begins_with is not None,
        cue=_cue_in_words(dispatch, turn),
        is_timed=any(move.by_frame is not None for move in part.moves),
    )


def _label(clause: Clause) -> str:
    """Without its cue, or its subject, whose lane it is in."""
    subject = rf"{re.escape(clause.subject.whole_text)}[\s:,]+" if clause.subject else r"\b"
    cue = re.escape(clause.cue.when.text) if clause.cue.when else ""
    verb = clause.written
    found = re.match(rf".*?{cue}.*?{subject}({_MANNER}){re.escape(verb)}(.*)", clause.text)
    if not found or not verb:
        is_announced = clause.lemma in {"enter", "exit"}  # `Enter Tom`
        return third_person(clause.lemma) if is_announced else (found and found[2]) or clause.text
    verb = verb.lower() if clause.lemma else verb
    if clause.lemma and (clause.is_participle or not clause.is_inflected):
        verb = third_person(clause.lemma)
    return found[1] + _SINGULAR.get(verb, verb) + found[2]


def _needs(dispatch: Dispatch, part: Part, channel: Channel) -> tuple[str, ...]:
    things = dispatch.binding.world.things
    handling = [m for m in part.moves if isinstance(m.deed, Verb) and m.deed.interaction]
    used = {k for move in handling for k in (move.actor, move.thing, move.target)} - {NOTHING}
    own = things[part.actor].name
    own = own if channel == Channel.BODY else f"{own}'s {channel.name.lower()}"
    return tuple(sorted({own, *(things[k].name for k in used)}))


def _cue_in_words(dispatch: Dispatch, turn: Turn) -> str:
    cue, clock = turn.beat.clause.cue, dispatch.view.stage.clock
    if cue.when:
        return f"until {cue.when.text}"
    if cue.is_timed:
        return "for its cue"
    return f"for {cue.delay.at(clock.fps):g} seconds" if cue.delay else ""
