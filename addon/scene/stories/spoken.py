"""The spoken lines of a scene's stories, and the recordings that are tied to them."""

import re
from collections import Counter
from operator import attrgetter
from typing import Any, NamedTuple

from ....core.minds.story.moves import Aside
from ....core.minds.story.reading import spoken_clauses
from ....core.minds.story.rehearsal import Rehearsal
from ....core.minds.story.syntax import Line, Script
from ....core.vocabulary.nouns import Nouns, words_of
from ....core.vocabulary.pronouns import guess_pronoun
from ....core.voices.voice import Register
from ....core.world.messages import Level, Message
from ....core.world.semantics import recording_name
from ....core.world.spelling import plain, without_number

SPEECH = {Aside.SAY, Aside.SAY_UNSEEN}
QUOTED = 40  # letters of a line, in a message
_UNSEEN = re.compile(r"(?:'s)? \(?(?:V\.?O\.?|O\.?S\.?|Voice)\)?$", re.I)
_REGISTERS = {"he": Register.MAN, "she": Register.WOMAN}


class SpokenLine(NamedTuple):
    line: Line
    speaker: str
    part: str
    """What the speaker is called in every scene."""
    register: Register | None
    words: str
    place: int | None
    """Among the lines that a folder's recordings go with."""

    @property
    def tie(self) -> tuple[str, str]:
        return tie_of(self.part, self.words)

    @property
    def recording_name(self) -> str:
        return recording_name(self.speaker, self.words)


def tie_of(part: str, words: str) -> tuple[str, str]:
    """What a recording is known by. Capitals, spacing and the style of quotes do not count."""
    return plain(part), re.sub("['\"\u2018\u2019\u201c\u201d]", "", plain(words))


def sounds_by_tie(rows: Any) -> dict[tuple[str, str], Any]:
    return {tie_of(row.part, row.words): row.sound for row in rows if row.sound}


def parts_of(speaker: str) -> list[str]:
    """What a speaker's part may be called, from the most exact name to the least."""
    return [speaker, without_number(speaker), _UNSEEN.sub("", speaker)]


def spoken_lines(rehearsal: Rehearsal) -> list[SpokenLine]:
    """A copy of a character, such as `Mia.001` in a second scene, plays the same part."""
    things, nouns = rehearsal.world.things, Nouns(rehearsal.script.kinds)
    places = _places(rehearsal.script)
    said = [(line, move) for line, move in rehearsal.moves if move.deed in SPEECH and move.words]
    speakers = {things[move.actor].name for _, move in said if move.deed == Aside.SAY}
    namesakes, lines = Counter(map(without_number, speakers)), []
    for line, move in said:
        if move.deed == Aside.SAY:
            name, noun, pronoun = attrgetter("name", "noun", "pronoun")(things[move.actor])
            part = without_number(name) if namesakes[without_number(name)] == 1 else name
        else:
            name, noun, part = move.place, "", _UNSEEN.sub("", move.place)
            pronoun = guess_pronoun(part)
        is_a_child = "child" in nouns.kinds_of(noun or "".join(words_of(part)[-1:]))
        register = Register.CHILD if is_a_child else _REGISTERS.get(pronoun)
        place = places.get((line, move.words))
        lines.append(SpokenLine(line, name, part, register, move.words, place))
    return lines


def _places(script: Script) -> dict[tuple[Line, str | None], int]:
    """Of the speeches, by where they are typed and their words."""
    order = {id(clause): place for place, clause in enumerate(spoken_clauses(script))}
    sentences = (sentence for story in script.stories for sentence in story.sentences)
    clauses = ((each.line, clause) for each in sentences for clause in each.clauses)
    return {(line, each.quote): order[id(each)] for line, each in clauses if each.quote}


def tie_messages(scene: Any, lines: list[SpokenLine], in_folder: int) -> list[Message]:
    """About recordings that have lost their lines, and lines that have yet to be recorded."""
    settings, ties, messages = scene.offbook, {line.tie for line in lines}, []
    for row in settings.own_recordings:
        if tie_of(row.part, row.words) not in ties:
            text = (
                f'{row.part} no longer says "{row.words[:QUOTED]}", so your recording of it is not '
                "heard. Attach it to the line again, under Story > Speech."
            )
            messages.append(Message(Level.WARNING, text))
    recorded = sounds_by_tie([*settings.own_recordings, *settings.scratch_recordings])
    silent = [
        each for each in lines if each.tie not in recorded and not is_in_folder(each, in_folder)
    ]
    if silent and settings.scratch_recordings:
        others = f", nor have {len(silent) - 1} more" if silent[1:] else ""
        text = f"it has no recording yet{others}. Press Record Voices."
        messages.append(silent[0].line.message(Level.INFO, text))
    return messages


def is_in_folder(line: SpokenLine, files: int) -> bool:
    """Whether a Recordings folder with so many files has one for it."""
    return line.place is not None and line.place < files
