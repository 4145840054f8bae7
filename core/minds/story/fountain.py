"""Turns a screenplay in Fountain into a story."""

import re
import textwrap
from collections.abc import Collection
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...vocabulary.nouns import squashed
from ...vocabulary.pronouns import guess_pronoun
from ...world.messages import OffbookError
from ...world.semantics import Semantics, Sort, Thing
from ...world.stage import Text
from .feeling_words import FEELING_WORDS
from .reading import LONGEST_TEXT, Owned, read_script
from .rehearsal import Rehearsal, rehearse
from .roster import ROOM, Roster
from .screenplay import Scene, Speech, scenes_in
from .syntax import Script
from .tagging import is_keyword
from .words import LONGEST_LINE, quoted

MOST_AT_ONCE = 10  # subjects of a sentence
LONGEST_SPEECH = LONGEST_LINE // 3  # characters, which leaves room for escapes and names
_IN_PASSING = re.compile(r" ?\([^()]*\)")
_ENTERS = re.compile(r"(.+?) (enters?|comes? in|walks? in)\.?", re.I)
_PLAIN_NAME = re.compile(r"[^\W\d_]\w*(?:['\u2019-]\w+)*(?: \w+(?:['\u2019-]\w+)*){0,3}")
_PAUSES = {"beat", "pause", "a beat"}
_USUAL_CLIPS = ("wave", "talk", "listen", "point")
_FLOOR = np.array([[(0, 0, 0), (6, 0, 0), (6, 6, 0)], [(0, 0, 0), (6, 6, 0), (0, 6, 0)]], float)


class _Line(NamedTuple):
    pattern: str
    """With `{}` for each name."""
    names: tuple[str, ...] = ()
    ending: str = ""
    """The screenplay's own words."""
    is_action: bool = False


def story_from_fountain(screenplay: str, semantics: Semantics, taken: Collection[str] = ()) -> str:
    """Action that cannot be acted in this scene goes in square brackets, which is a pause.

    `taken` has the names of the file's objects, which no new person or room may have.
    """
    if len(screenplay) > LONGEST_TEXT:
        raise OffbookError(
            f"The screenplay has {len(screenplay):,} characters, and the limit is "
            f"{LONGEST_TEXT:,}. Import it a scene at a time."
        )
    scenes = scenes_in(screenplay)
    if not any(scene.events for scene in scenes):
        raise OffbookError("The screenplay has no action and no dialogue. Choose a Fountain file.")
    roster = Roster(semantics.things, taken)
    for scene in scenes:
        scene.events = [
            each._replace(speaker=roster.speaker(each.speaker))
            if isinstance(each, Speech)
            else each
            for each in scene.events
        ]
    places = [roster.place(scene.places) for scene in scenes]
    semantics = _with_declared(semantics, roster.declared)
    lines = _lines(scenes, places, roster.declared, semantics)
    names = {name for line in lines for name in line.names}
    # Plain names read better. If any is then misread, all go in braces.
    for braced in ({name for name in names if not _is_plain(name)}, names):
        texts = [_written(line, braced) for line in lines]
        script = _read(lines, texts, semantics)
        rehearsal = rehearse(script, semantics)
        if _is_read_as_meant(lines, script, rehearsal):
            break
    return "\n".join(_flagged(lines, texts, script, rehearsal)).strip() + "\n"


def _lines(
    scenes: list[Scene], places: list[str], declared: dict[str, str], semantics: Semantics
) -> list[_Line]:
    rooms_first = sorted(declared, key=lambda name: declared[name] != ROOM)
    lines = [_Line(f"{declared[name]} {{}}", (name,)) for name in rooms_first]
    cast = [
        each.name for each in semantics.things if each.sort == Sort.CHARACTER and not each.fixed
    ]
    present = [_cast_of(scene, cast) for scene in scenes]
    whereabouts: dict[str, str] = {}
    for place, names in zip(places, present, strict=True):
        whereabouts = {name: place for name in names if name in declared and place} | whereabouts
    lines += [_Line("{} in {}", (name, whereabouts[name])) for name in cast if name in whereabouts]
    for scene, place, names in zip(scenes, places, present, strict=True):
        lines += [_Line(""), _Line("# ", ending=scene.heading)] if scene.heading else []
        if place:
            lines += _going([name for name in names if whereabouts.get(name) != place], place)
            whereabouts |= dict.fromkeys(names, place)
        speakers = _speakers_seen(scene)
        for number, event in enumerate(scene.events):
            if isinstance(event, Speech):
                lines += _spoken(event, _listener(scene, number, speakers))
            else:
                lines.append(_Line("{}", (place,) if place else (), event, is_action=True))
    return lines


def _going(comers: list[str], place: str) -> list[_Line]:
    lines = []
    for start in range(0, len(comers), MOST_AT_ONCE):
        some = comers[start : start + MOST_AT_ONCE]
        pattern = " and ".join(["{}"] * len(some)) + (" go to {}." if some[1:] else " goes to {}.")
        lines.append(_Line(f"Meanwhile, {pattern}" if start else pattern, (*some, place)))
    return lines


def _speakers_seen(scene: Scene) -> set[str]:
    return {each.speaker for each in scene.events if isinstance(each, Speech) and each.is_seen}


def _cast_of(scene: Scene, cast: list[str]) -> list[str]:
    """Those who speak in it or are named. One called `A` or `It` is not named by every `a`."""
    action = " ".join(event for event in scene.events if isinstance(event, str))
    speakers = _speakers_seen(scene)

    def is_named(name: str) -> bool:
        pattern = rf"(?<!\w){re.escape(name)}(?!\w)"
        return not is_keyword(squashed(name)) and bool(re.search(pattern, action, re.I))

    return [name for name in cast if name in speakers or is_named(name)]


def _listener(scene: Scene, number: int, speakers: set[str]) -> str:
    """Whom a parenthetical names, or else whoever spoke last, or speaks next."""
    speech = scene.events[number]
    assert isinstance(speech, Speech)
    if not speech.is_seen:
        return ""
    others = {squashed(f"to {name}"): name for name in speakers if name != speech.speaker}
    if not others or squashed(speech.direction) in others:
        return others.get(squashed(speech.direction), "")
    around = (scene.events[k] for k in chain(range(number)[::-1], range(number, len(scene.events))))
    seen = (each.speaker for each in around if isinstance(each, Speech) and each.is_seen)
    return next(name for name in seen if name != speech.speaker)


def _spoken(speech: Speech, listener: str) -> list[_Line]:
    is_a_pause = speech.direction.lower() in _PAUSES
    pattern = "{} says to {} " if listener else "{} says "
    names = (speech.speaker, listener) if listener else (speech.speaker,)
    feeling = " ".join(speech.direction.lower().split())
    if feeling in FEELING_WORDS:
        pattern = pattern.replace("says", f"({feeling}) says")
    pieces = textwrap.wrap(speech.words, LONGEST_SPEECH, break_on_hyphens=False)
    first, *rest = (_Line(pattern, names, quoted(piece)) for piece in pieces)
    if speech.is_dual:
        first = first._replace(pattern=f"Meanwhile, {pattern}")
    if speech.direction and not is_a_pause and feeling not in FEELING_WORDS:
        first = first._replace(ending=f"{first.ending}  # {speech.direction}")
    return [_Line("Pause."), first, *rest] if is_a_pause else [first, *rest]


def _is_plain(name: str) -> bool:
    return bool(_PLAIN_NAME.fullmatch(name)) and not any(map(is_keyword, name.lower().split()))


def _written(line: _Line, braced: set[str]) -> str:
    names = [f"{{{name}}}" if name in braced else name for name in line.names]
    if not line.is_action:
        return line.pattern.format(*names) + line.ending
    action = _IN_PASSING.sub("", line.ending)
    entrance = _ENTERS.fullmatch(action)
    return f"{entrance[1]} goes to {names[0]}." if entrance and names else action


def _read(lines: list[_Line], texts: list[str], semantics: Semantics) -> Script:
    # A pause goes before each action, so that none is taken for a line of the header.
    pairs = zip(lines, texts, strict=True)
    tried = "\n".join(f"Pause. {text}" if line.is_action else text for line, text in pairs)
    return read_script([Owned(Text("", tried))], semantics.things)


def _is_read_as_meant(lines: list[_Line], script: Script, rehearsal: Rehearsal) -> bool:
    """Whether every line but the actions refers to just the names that it was written with."""
    read = {line.number: set(names) for line, names in rehearsal.found.items()}
    read |= {each.line.number: {each.name} for each in script.declarations}
    read |= {each.line.number: {each.name, each.landmark} for each in script.placements}
    own = [(number, line) for number, line in enumerate(lines, start=1) if not line.is_action]
    return all(read.get(number, set()) == set(line.names) for number, line in own)


def _flagged(
    lines: list[_Line], texts: list[str], script: Script, rehearsal: Rehearsal
) -> list[str]:
    faulty = {line.number for line in (*rehearsal.refused, *script.stories[0].unclosed)}
    why = {message.line: message.text.partition(": ")[2] for message in rehearsal.messages}
    flagged = []
    for number, (line, text) in enumerate(zip(lines, texts, strict=True), start=1):
        # What follows a hash sign would be taken for a note, and dropped.
        if line.is_action and (number in faulty or "#" in text or not text.strip()):
            aside = line.ending.translate(str.maketrans("[]", "()"))
            flagged.append(f"[{aside}]  # {why.get(number, '')}".removesuffix("  # "))
        else:
            flagged.append(text)
    return flagged


def _with_declared(semantics: Semantics, declared: dict[str, str]) -> Semantics:
    """With the people and the rooms that a bake will add, all in one spot."""
    added, middle = [], _FLOOR.mean(axis=(0, 1))
    for name, noun in declared.items():
        if noun == ROOM:
            added.append(Thing(name, Sort.ROOM, middle, middle, outline=_FLOOR))
        else:
            person = Thing(name, Sort.CHARACTER, middle, np.zeros(3), noun="person")
            added.append(replace(person, pronoun=guess_pronoun(name), clips=_USUAL_CLIPS))
    modelled = [thing for thing in semantics.things if not thing.is_stand_in]
    return replace(semantics, things=(*modelled, *added))
