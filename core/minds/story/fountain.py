"""Turns a screenplay in Fountain into a story."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...world.dressing import Dressing, Sort, Thing
from ...world.messages import OffbookError
from ...world.pronouns import guess_pronoun
from ...world.stage import Text
from ...world.vocabulary import squashed
from .reading import LONGEST_TEXT, Owned, read_script
from .rehearsal import rehearse
from .syntax import Script

_HEADING = re.compile(r"(?:\.(?=\w)|(?:int\.?/ext|ext\.?/int|i/e|int|ext|est)[. ]+)(.+)", re.I)
_BETWEEN_PARTS = re.compile(r"\s+[-\u2013\u2014]+\s+|\s*#[\w.-]+#\s*$")
_UNSEEN_SPEAKER = re.compile(r"\((V\.?O|O\.?S|O\.?C)\.?\)", re.I)
_IN_PASSING = re.compile(r" ?\([^()]*\)")
_ENTERS = re.compile(r"(.+?) (enters?|comes? in|walks? in)\.?", re.I)
_CUE = re.compile(r"@?(?P<name>[^(^]+?)\s*(?:\([^)]*\)\s*)*(?P<dual>\^)?")
_TITLE_KEY = re.compile(r"(title|credit|authors?|source|draft date|date|contact|notes):", re.I)
_UNSEEN = re.compile(r"/\*(?:(?!/\*).)*?\*/|\[\[(?:(?!\[\[).)*?\]\]", re.DOTALL)
_EMPHASIS = re.compile(r"(?<!\\)[*_]|\\(?=[*_])")
_SENTENCE_END = re.compile(r"(?<!\bMr\.)(?<!\bMs\.)(?<!\bDr\.)(?<!\bMrs\.)(?<=[.!?])\s+")
_PAUSES = {"beat", "pause", "a beat"}
_QUOTES = {ord(mark): "'" for mark in '"\u201c\u201d\u201e\u00ab\u00bb'}
_USUAL_CLIPS = ("wave", "talk", "listen", "point")
_FLOOR = np.array([[(0, 0, 0), (6, 0, 0), (6, 6, 0)], [(0, 0, 0), (6, 6, 0), (0, 6, 0)]], float)


class _Speech(NamedTuple):
    speaker: str
    words: str
    direction: str
    is_dual: bool
    is_seen: bool = True
    """False for a voice from off screen, whose owner stays where it is."""


@dataclass
class _Scene:
    place: str = ""
    heading: str = ""
    events: list[_Speech | str] = field(default_factory=list)
    """Speeches, and sentences of action."""

    @cached_property
    def speakers(self) -> set[str]:
        """Those who are seen. Ask only once the scene is whole."""
        return {each.speaker for each in self.events if isinstance(each, _Speech) and each.is_seen}


def story_from_fountain(screenplay: str, dressing: Dressing) -> str:
    """Action that cannot be acted in this scene goes in square brackets, which is a pause."""
    if len(screenplay) > LONGEST_TEXT:
        raise OffbookError(
            f"The screenplay has {len(screenplay):,} characters, and the limit is "
            f"{LONGEST_TEXT:,}. Import it a scene at a time."
        )
    known = {squashed(thing.name): thing.name for thing in dressing.things}
    scenes = _scenes(screenplay, known)
    if not any(scene.events for scene in scenes):
        raise OffbookError("The screenplay has no action and no dialogue. Choose a Fountain file.")
    speakers = [e.speaker for scene in scenes for e in scene.events if isinstance(e, _Speech)]
    cast = list(dict.fromkeys(speakers))
    places = dict.fromkeys(scene.place for scene in scenes if scene.place)
    lines = [f"Room {place}" for place in places if squashed(place) not in known]
    lines += [f"Person {name}" for name in cast if squashed(name) not in known]
    firsts = {
        name: next((s for s in scenes if name in _cast_of(s, cast)), _Scene()) for name in cast
    }
    whereabouts = {
        name: first.place for name, first in firsts.items() if squashed(name) not in known
    }
    lines += [f"{name} in {place}" for name, place in whereabouts.items() if place]
    cast += [thing.name for thing in dressing.things if thing.sort == Sort.CHARACTER]
    cast, actions = list(dict.fromkeys(cast)), set()
    for scene in scenes:
        lines += ["", f"# {scene.heading}"] if scene.heading else []
        comers = [name for name in _cast_of(scene, cast) if whereabouts.get(name) != scene.place]
        whereabouts |= dict.fromkeys(comers, scene.place)
        if scene.place and comers:
            lines.append(
                f"{' and '.join(comers)} {'go' if comers[1:] else 'goes'} to {scene.place}."
            )
        for place, event in enumerate(scene.events):
            if isinstance(event, _Speech):
                lines += _spoken(event, _listener(scene, place))
            else:
                entrance = _ENTERS.fullmatch(event) if scene.place else None
                lines.append(f"{entrance[1]} goes to {scene.place}." if entrance else event)
                actions.add(len(lines))
    return "\n".join(_flagged(lines, actions, dressing)).strip() + "\n"


def _scenes(screenplay: str, known: dict[str, str]) -> list[_Scene]:
    def named(capitals: str) -> str:
        name = " ".join(re.sub(r'["#:,\[\]]', " ", capitals).split())
        titled = " ".join(word.capitalize() for word in name.split()) if name.isupper() else name
        return known.get(squashed(name), titled)

    scenes = [_Scene()]
    for first, *rest in _paragraphs(screenplay):
        cue = _CUE.fullmatch(first)
        if heading := _HEADING.fullmatch(first):
            parts = [named(part) for part in _BETWEEN_PARTS.split(heading[1])]
            place = next((part for part in parts[::-1] if squashed(part) in known), parts[0])
            scenes.append(_Scene(place, first.lstrip(".")))
            scenes[-1].events += _action(rest)
        elif rest and cue and first[0] != "!" and (first[0] == "@" or cue["name"].isupper()):
            is_seen = not _UNSEEN_SPEAKER.search(first)
            speeches = _speeches(named(cue["name"]), rest, bool(cue["dual"]))
            scenes[-1].events += [speech._replace(is_seen=is_seen) for speech in speeches]
        elif rest or not (first.isupper() and first.endswith((":", "OUT."))):
            scenes[-1].events += _action([first, *rest])
    return [scene for scene in scenes if scene.events or scene.place]


def _paragraphs(screenplay: str) -> Iterator[list[str]]:
    """Without the title page, notes, sections, synopses, page breaks and forced transitions."""
    text = _UNSEEN.sub(
        "", screenplay.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    )
    for number, block in enumerate(re.split(r"\n(?:[\t ]?|[\t ]{3,})\n", text.strip())):
        lines = [" ".join(_EMPHASIS.sub("", line).split()) for line in block.split("\n")]
        lines = [line for line in lines if line and line[0] not in "#=>"]
        if lines and not (number == 0 and _TITLE_KEY.match(lines[0])):
            yield lines


def _action(lines: list[str]) -> list[str]:
    text = _IN_PASSING.sub("", " ".join(line.removeprefix("!") for line in lines))
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence]


def _speeches(speaker: str, lines: list[str], is_dual: bool) -> list[_Speech]:
    """A parenthetical begins a new one."""
    speeches = [_Speech(speaker, "", "", is_dual)]
    for line in lines:
        if line.startswith("(") and line.endswith(")"):
            is_first = is_dual and not speeches[0].words
            speeches.append(_Speech(speaker, "", line[1:-1].strip(), is_first))
        else:
            words = f"{speeches[-1].words} {line.removeprefix('~')}".strip()
            speeches[-1] = speeches[-1]._replace(words=words.translate(_QUOTES))
    return [speech for speech in speeches if speech.words]


def _cast_of(scene: _Scene, cast: list[str]) -> list[str]:
    action = " ".join(event for event in scene.events if isinstance(event, str))
    return [
        n for n in cast if n in scene.speakers or re.search(rf"\b{re.escape(n)}\b", action, re.I)
    ]


def _listener(scene: _Scene, place: int) -> str:
    """Whom a parenthetical names, or else whoever spoke last, or speaks next."""
    speech = scene.events[place]
    assert isinstance(speech, _Speech)
    if not speech.is_seen:
        return ""
    others = {squashed(f"to {name}"): name for name in scene.speakers if name != speech.speaker}
    if not others or squashed(speech.direction) in others:
        return others.get(squashed(speech.direction), "")
    around = (scene.events[k] for k in chain(range(place)[::-1], range(place, len(scene.events))))
    seen = (each.speaker for each in around if isinstance(each, _Speech) and each.is_seen)
    return next(name for name in seen if name != speech.speaker)


def _spoken(speech: _Speech, listener: str) -> list[str]:
    is_a_pause = speech.direction.lower() in _PAUSES
    line = f'{speech.speaker} says{f" to {listener}" if listener else ""} "{speech.words}"'
    line = f"Meanwhile, {line}" if speech.is_dual else line
    line += f"  # {speech.direction}" if speech.direction and not is_a_pause else ""
    return ["Pause.", line] if is_a_pause else [line]


def _flagged(lines: list[str], actions: set[int], dressing: Dressing) -> list[str]:
    def aside(line: str) -> str:
        return f"[{line.translate({ord('['): '(', ord(']'): ')'})}]"

    # A pause goes before each action, so that none is taken for a line of the header.
    tried = [f"Pause. {line}" if n in actions else line for n, line in enumerate(lines, start=1)]
    script = read_script([Owned(Text("", "\n".join(tried)))], dressing.things)
    rehearsal = rehearse(script, _with_declared(dressing, script))
    faulty = {line.number for line in (*rehearsal.refused, *script.stories[0].unclosed)} & actions
    why = {message.line: message.text.partition(": ")[2] for message in rehearsal.messages}
    return [
        f"{aside(line)}  # {why.get(number, '')}" if number in faulty else line
        for number, line in enumerate(lines, start=1)
    ]


def _with_declared(dressing: Dressing, script: Script) -> Dressing:
    """With the people and the rooms that a bake will add, all in one spot."""
    added, middle = [], _FLOOR.mean(axis=(0, 1))
    for _, noun, name in script.declarations:
        if noun == "room":
            added.append(Thing(name, Sort.ROOM, middle, middle, outline=_FLOOR))
        else:
            person = Thing(name, Sort.CHARACTER, middle, np.zeros(3), noun=noun)
            added.append(replace(person, pronoun=guess_pronoun(name), clips=_USUAL_CLIPS))
    return replace(dressing, things=(*dressing.things, *added))
