"""Follows a scene through, to find who is on at each moment."""

import re
from collections.abc import Iterator
from itertools import groupby

from ..vocabulary.pronouns import guess_pronoun
from .cast import Parsed
from .listening import addressed_in, find_listeners, is_an_aside
from .mentions import Mentions, Role
from .model import Direction, Event, Heard, Remark, Scene, Screenplay, Speech
from .movements import Move, SubjectTracker
from .names import key_of
from .passages import Done, Implied, Passage, Said, Step
from .speakers import names_in, owner_of_voice
from .words import EVERYONE, VOICE

LATE = 10  # speeches, after which one who has not been seen in a play cannot have been there
SHORTEST_ABSENCE = 3  # speeches and directions
CALLS = 4  # speeches from off, for one direction that says so
RECALLED = 3  # scenes, over which a screenplay goes on saying `he`
_AWAY = (
    r"(?:off(?:-?stage)?|outside|within|without|unseen|below|above|upstairs"
    r"|(?:from|in) (?:the |his |her )(?:\w+[ -]){0,2}(?:\w*room|hall|study|kitchen|garden))"
)
_FROM_OFF = re.compile(
    rf"(?:still )?(?:from )?{_AWAY}(?:[,;.]|$)"
    rf"|.{{0,40}}\b(?:heard|voice|(?:call|speak|shout)(?:s|ing)?)\b.{{0,20}}\b{_AWAY}(?:[,;.]|$)",
    re.I,
)
_BARE_EXIT = re.compile(r"[Ee]xit(?: [a-z]+| [LRC]\.?)*\.?")


class Staging:
    def __init__(self, play: Screenplay, number: int, mentions: Mentions, parsed: Parsed) -> None:
        self._scene = scene = play.scenes[number]
        self._parsed, self._is_for_the_stage = parsed, play.is_for_the_stage
        self._mentions = mentions
        self._on: dict[Role, bool] = {}
        self._began_on: dict[Role, bool] = {}
        self._calls: dict[Role, int] = {}
        self._speakers: list[Role] = []
        self._involved: set[Role] = set()
        self._tracker = SubjectTracker(self._company(), lambda role: self._on.get(role, False))
        if not play.is_for_the_stage:
            self._tracker.recall(self._named_in(play.scenes[max(number - RECALLED, 0) : number]))
        followed, self._returns = [], list[tuple[int, Role]]()
        for place, event in enumerate(scene.events):
            self._now = place
            before, self._involved = self._on.copy(), set()
            followed.append((list(self._steps(event)), before, frozenset(self._involved)))
        # Who began on is known only once each has been met.
        self.passages = [
            Passage(steps, frozenset(k for k, is_on in (self._began_on | on).items() if is_on), met)
            for steps, on, met in followed
        ]
        self._add_exits()
        find_listeners(self.passages, mentions)

    def _company(self) -> list[Role]:
        named = (role for speech in self._scene.speeches for role in self._named_by(speech.cue))
        return list(dict.fromkeys(role for role in named if role.noun != VOICE))

    def _named_in(self, scenes: list[Scene]) -> list[Role]:
        events = (event for scene in scenes for event in scene.events)
        texts = (event.cue if isinstance(event, Speech) else event.text for event in events)
        return [each.role for text in texts for each in self._mentions.found_in(text)]

    def _named_by(self, cue: str) -> list[Role]:
        whole = self._mentions.called(key_of(cue))
        found = (
            self._mentions.called(key_of(name)) for name in names_in(cue, self._mentions.aliases)
        )
        return [whole] if whole else list(dict.fromkeys(filter(None, found)))

    def _steps(self, event: Event) -> Iterator[Step]:
        if isinstance(event, Speech):
            yield from self._speech(event)
        elif isinstance(event, Direction):
            subject = self._default_subject(event.text)
            yield from self._follow(event.text)
            yield Done(event.text, subject)
        else:
            yield event

    def _speech(self, speech: Speech) -> Iterator[Step]:
        speakers = self._named_by(speech.cue) or self._chorus(speech.cue)
        if not speakers:
            words = (part for part in speech.parts if isinstance(part, str))
            yield Remark(" ".join([f"{speech.cue}:", *words]))
            return
        heard, listener, has_begun = _whence(speech), None, False
        for part in speech.parts:
            self._tracker.spoke(speakers)
            if isinstance(part, Direction):
                named, says_no_more = addressed_in(part.text, self._mentions)
                listener = named or (speakers[0] if is_an_aside(part.text) else listener)
                yield from () if says_no_more else self._parenthetical(part, speakers[0], heard)
                continue
            for number, speaker in enumerate(speakers):
                yield from () if has_begun else self._before_speaking(speaker, heard)
                is_dual = number > 0 or (speech.is_dual and not has_begun)
                to = speaker if speakers[1:] else listener
                yield Said(speaker, part, to, heard == Heard.OVER, is_dual)
            has_begun = True
        self._speakers += speakers

    def _parenthetical(self, part: Direction, speaker: Role, heard: Heard) -> Iterator[Step]:
        """One that says where a voice comes from would bring its owner on, if it were acted."""
        is_from_off = heard == Heard.OFF and _FROM_OFF.match(part.text)
        if speaker.noun == VOICE or heard == Heard.OVER or is_from_off:
            yield Remark(part.text)
        else:
            yield from self._follow(part.text)
            yield Done(part.text, speaker)

    def _chorus(self, cue: str) -> list[Role]:
        """`BOTH` are the last two who spoke, and `ALL` are all who are on."""
        if key_of(cue) not in EVERYONE:
            return []
        on = [role for role in (*reversed(self._speakers), *self._on) if self._on.get(role)]
        return list(dict.fromkeys(on))[: 2 if key_of(cue) == "both" else None]

    def _before_speaking(self, speaker: Role, heard: Heard) -> Iterator[Step]:
        if speaker.noun == VOICE or heard == Heard.OVER:
            return
        # A play says only once that someone calls from the next room.
        self._calls[speaker] = CALLS if heard == Heard.OFF else self._calls.get(speaker, 0) - 1
        is_calling = (
            self._is_for_the_stage and self._calls[speaker] > 0 and not self._on.get(speaker)
        )
        if heard == Heard.OFF or is_calling:
            self._meet(speaker, is_on=False)
            return
        self._meet(speaker, is_on=not self._is_late())
        self._involved.add(speaker)
        if not self._on[speaker]:
            self._on[speaker] = True
            yield Implied(speaker, Move.ENTERS)

    def _is_late(self) -> bool:
        return self._is_for_the_stage and len(self._speakers) > LATE

    def _meet(self, role: Role, is_on: bool) -> None:
        self._began_on.setdefault(role, is_on)
        self._on.setdefault(role, is_on)

    def _follow(self, text: str) -> list[Implied]:
        """Returns the entrances of any who turn out to be there, long after the start."""
        found, implied = self._mentions.found_in(text), []
        for role, move in self._tracker.movements(text, self._parsed[text], found):
            if role.noun == VOICE or (self._is_for_the_stage and move == Move.IS_REFERRED_TO):
                continue
            if role not in self._on and move == Move.IS_THERE and self._is_late():
                implied.append(Implied(role, move := Move.ENTERS))
            self._meet(role, is_on=move != Move.ENTERS)
            self._involved.add(role)
            if move == Move.ENTERS and self._on[role]:
                self._returns.append((self._now, role))
            if move in {Move.ENTERS, Move.EXITS}:
                self._on[role] = move == Move.ENTERS
        return implied

    def _add_exits(self) -> None:
        """Those who come in while they are on left unremarked, after the last that they did."""
        passages = self.passages
        for now, returning in groupby(self._returns, key=lambda pair: pair[0]):
            roles = dict.fromkeys(role for _, role in returning)
            earlier = (
                k for k in reversed(range(now)) if not passages[k].involved.isdisjoint(roles)
            )
            left = next(earlier, now)
            if now - left <= SHORTEST_ABSENCE:
                continue
            passages[left].steps.extend(Implied(role, Move.EXITS) for role in roles)
            for away in range(left + 1, now + 1):
                passages[away] = passages[away]._replace(on=passages[away].on.difference(roles))

    def _default_subject(self, text: str) -> Role | None:
        """In a play, `[Goes out.]` on a line of its own is done by whoever spoke last."""
        last = self._speakers[-1] if self._speakers else None
        sentences = self._parsed[text]
        if not (self._is_for_the_stage and last and sentences) or last.noun == VOICE:
            return None
        first = next((each for each in sentences[0] if each.tag != "RB"), sentences[0][0])
        pronoun = guess_pronoun(last.noun)
        is_bare = first.tag in {"VBZ", "VBG"} or bool(_BARE_EXIT.fullmatch(text))
        return last if is_bare or first.text.lower() == pronoun else None


def _whence(speech: Speech) -> Heard:
    opening = speech.parts[0] if speech.parts else ""
    is_off = isinstance(opening, Direction) and _FROM_OFF.match(opening.text)
    is_told = is_off or owner_of_voice(speech.cue)
    return Heard.OFF if is_told and speech.heard == Heard.ON else speech.heard
