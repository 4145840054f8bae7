"""Goes through a story without acting it, to find its problems and what each line refers to."""

from dataclasses import dataclass, field
from itertools import zip_longest

from ...orders.view import View
from ...vocabulary.nouns import Nouns
from ...vocabulary.referents import Note, Refusal, Surroundings
from ...vocabulary.things import NOTHING
from ...world.messages import Level, Message
from ...world.semantics import Semantics
from ...world.spans import CAMERA
from .beats import Beat, BeatState, Thread
from .binding import SceneBinding
from .conditions import awaited
from .header import header_problems
from .meanings import Planner
from .moves import Move
from .reading import ASIDE_VERB, UNREAD, aside_note
from .syntax import Line, Script


@dataclass
class Rehearsal:
    world: Surroundings
    """As the story leaves it."""
    messages: list[Message] = field(default_factory=list)
    notes: dict[Line, list[Note]] = field(default_factory=dict)
    found: dict[Line, list[str]] = field(default_factory=dict)
    """The names of what each line refers to."""
    refused: set[Line] = field(default_factory=set)
    moves: list[tuple[Line, Move]] = field(default_factory=list)
    """Of every part that was planned, in order."""
    script: Script = field(default_factory=Script)
    handled: set[int] = field(default_factory=set)
    slid: set[int] = field(default_factory=set)
    sat_on: set[int] = field(default_factory=set)


def rehearse(script: Script, semantics: Semantics, now: View | None = None) -> Rehearsal:
    """From the start, or from where a simulation has got to.

    Texts that run side by side take turns. Whether there is a way to walk is left to a bake.
    """
    rehearsal = Rehearsal(Surroundings(semantics, Nouns(script.kinds)))
    rehearsal.script = script
    if now:
        SceneBinding(now, rehearsal.world).catch_up()
    rehearsal.messages = [message for story in script.stories for message in story.problems]
    rehearsal.messages += header_problems(script, rehearsal.world)
    planner = Planner(rehearsal.world, script.definitions)
    uses: list[tuple[int, str, int]] = []
    threads = [Thread(story, uses) for story in script.stories]
    for beats in zip_longest(*(thread.beats for thread in threads)):
        for thread, beat in zip(threads, beats, strict=True):
            if beat is not None and beat.state == BeatState.WAITING:
                notes = _run_through(planner, thread, beat, rehearsal)
                rehearsal.notes.setdefault(beat.line, []).extend(notes)
                rehearsal.messages += [beat.line.message(*note[:2], thread.owner) for note in notes]
    rehearsal.messages = sorted(
        dict.fromkeys(rehearsal.messages), key=lambda message: (message.source, message.line)
    )
    return rehearsal


def _run_through(planner: Planner, thread: Thread, beat: Beat, rehearsal: Rehearsal) -> list[Note]:
    clause, world, memory = beat.clause, planner.world, thread.memory_for(beat)
    notes: list[Note] = []
    found: list[int] = []
    try:
        if clause.cue.when:
            asker = (memory.subjects or [NOTHING])[0]
            found += awaited(clause.cue.when, world, memory, asker).about
        if clause.verb == UNREAD:
            rehearsal.refused.add(beat.line)
            thread.abandon(beat)
        elif clause.verb == ASIDE_VERB:
            notes.append(aside_note(clause))
        elif clause.verb != CAMERA:
            beat.subjects, notes = planner.subjects(clause, memory, thread.owner)
            found += beat.subjects
            for actor in beat.subjects:
                part = planner.part(clause, memory, actor)
                notes, found = notes + part.notes, found + part.found
                rehearsal.moves += [(beat.line, move) for move in part.moves]
                rehearsal.handled |= part.handled
                rehearsal.slid |= {move.target for move in part.moves if move.slides}
                rehearsal.sat_on |= {move.target for move in part.moves if move.sits}
            beat.mentions = memory.since_start()
    except Refusal as refusal:
        notes.append(Note(Level.WARNING, str(refusal)))
        rehearsal.refused.add(beat.line)
        thread.abandon(beat)
    beat.subjects = [actor for actor in beat.subjects if actor != NOTHING]
    world.claimed_by[:] = NOTHING
    names = [world.things[thing].name for thing in found if thing != NOTHING]
    rehearsal.found[beat.line] = list(dict.fromkeys([*rehearsal.found.get(beat.line, []), *names]))
    return notes
