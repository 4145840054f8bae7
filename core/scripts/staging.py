"""Follows a scene through: who is on at each moment, and to whom each speech is said."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from .cast import Parsed
from .mentions import Mentions, Role
from .model import Direction, Event, Heard, Remark, Scene, Screenplay, Speech
from .movements import Follower, Move
from .names import key_of
from .speakers import names_in, owner_of_voice
from .words import EVERYONE, VOICE

LATE = 10  # speeches, after which one who has not been seen in a play cannot have been there
SHORTEST_ABSENCE = 3  # speeches and directions
CALLS = 4  # speeches from off, for one direction that says so
RECALLED = 3  # scenes, over which a screenplay goes on saying `he`
_FROM_OFF = re.compile(
    r"(?:\w+ ){0,2}(?:off|off-?stage|outside|within|without|unseen|below|above)\W*$"
    r"|.*\b(?:heard|voice|calls?|calling|speaks?|speaking|shouts?|shouting)\b.{0,20}"
    r"\b(?:from|outside|within|off|in the (?:hall|next|other))\b"
    r"|from (?:\w+ ){0,2}\w*(?:room|hall|side)\b",
    re.I,
)
_TO_NOBODY = re.compile(
    r"\b(?:aside|to (?:him|her)self|(?:into|on) (?:the )?(?:tele)?phone)\b", re.I
)
_TO = re.compile(
    r"(?:^|[,;.] |ly |\b(?:turn\w*|aside|then|call\w*|whisper\w*) )to (?:the )?$", re.I
)
_BARE_EXIT = re.compile(r"[Ee]xit(?: [a-z]+| [LRC]\.?)*\.?")
_ONLY_TO = re.compile(r"to (?:the )?", re.I)


class Said(NamedTuple):
    speaker: Role
    words: str
    listener: Role | None = None
    is_over: bool = False
    is_dual: bool = False


class Done(NamedTuple):
    text: str
    subject: Role | None = None
    """Who does it, unless it names another."""


class Implied(NamedTuple):
    """An entrance or an exit that the script takes for granted."""

    role: Role
    move: Move


Step = Said | Done | Implied | Remark


class Moment(NamedTuple):
    """One event of the script."""

    steps: list[Step]
    on: frozenset[Role]
    """As it begins."""
    involved: frozenset[Role]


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
        self._follower = Follower(self._company(), lambda role: self._on.get(role, False))
        if not play.is_for_the_stage:
            self._follower.recall(self._named_in(play.scenes[max(number - RECALLED, 0) : number]))
        followed, self._returns = [], list[tuple[int, Role]]()
        for place, event in enumerate(scene.events):
            self._now = place
            before, self._involved = self._on.copy(), set()
            followed.append((list(self._steps(event)), before, frozenset(self._involved)))
        # Who began on is known only once each has been met.
        self.moments = [
            Moment(steps, frozenset(k for k, is_on in (self._began_on | on).items() if is_on), met)
            for steps, on, met in followed
        ]
        self._add_exits()
        self._find_listeners()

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
            yield Remark(
                " ".join([f"{speech.cue}:", *(p for p in speech.parts if isinstance(p, str))])
            )
            return
        heard = (
            Heard.OFF if owner_of_voice(speech.cue) and speech.heard == Heard.ON else speech.heard
        )
        listener, is_aside, is_dual, has_begun = None, False, speech.is_dual, False
        for part in speech.parts:
            self._follower.spoke(speakers)
            if isinstance(part, Direction):
                heard = Heard.OFF if heard == Heard.ON and _FROM_OFF.match(part.text) else heard
                named, is_all = self._addressed_in(part.text)
                is_aside = not named and (bool(_TO_NOBODY.search(part.text)) or is_aside)
                listener = named or listener
                is_bodied = speakers[0].noun != VOICE and heard != Heard.OVER
                if not is_all:
                    yield from self._follow(part.text)
                    yield Done(part.text, speakers[0]) if is_bodied else Remark(part.text)
                continue
            for number, speaker in enumerate(speakers):
                if not has_begun:
                    yield from self._before_speaking(speaker, heard)
                to = speaker if is_aside or speakers[1:] else listener
                yield Said(speaker, part, to, heard == Heard.OVER, is_dual or number > 0)
            is_dual, has_begun = False, True
        self._speakers += speakers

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
        for role, move in self._follower.movements(text, self._parsed[text], found):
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
        moments = self.moments
        for now, returning in groupby(self._returns, key=lambda pair: pair[0]):
            roles = dict.fromkeys(role for _, role in returning)
            earlier = (k for k in reversed(range(now)) if not moments[k].involved.isdisjoint(roles))
            left = next(earlier, now)
            if now - left <= SHORTEST_ABSENCE:
                continue
            moments[left].steps.extend(Implied(role, Move.EXITS) for role in roles)
            for away in range(left + 1, now + 1):
                moments[away] = moments[away]._replace(on=moments[away].on.difference(roles))

    def _default_subject(self, text: str) -> Role | None:
        """In a play, `[Goes out.]` on a line of its own is done by whoever spoke last."""
        last = self._speakers[-1] if self._speakers else None
        sentences = self._parsed[text]
        if not (self._is_for_the_stage and last and sentences) or last.noun == VOICE:
            return None
        first = next((each for each in sentences[0] if each.tag != "RB"), sentences[0][0])
        pronoun = {"man": "he", "boy": "he", "woman": "she", "girl": "she"}.get(last.noun)
        is_bare = first.tag in {"VBZ", "VBG"} or bool(_BARE_EXIT.fullmatch(text))
        return last if is_bare or first.text.lower() == pronoun else None

    def _addressed_in(self, text: str) -> tuple[Role | None, bool]:
        """Whom a parenthetical says that the words are for, and whether it says no more."""
        for role, start, end in self._mentions.found_in(text):
            if _TO.search(text[:start]) and text[end : end + 1] not in {"'", "\u2019"}:
                return role, bool(_ONLY_TO.fullmatch(text[:start]) and not text[end:].strip(". "))
        return None, False

    def _find_listeners(self) -> None:
        """Whom the words name, or else the last who spoke and is still there, or else the next."""
        spoken = [
            (number, place, step)
            for number, moment in enumerate(self.moments)
            for place, step in enumerate(moment.steps)
            if isinstance(step, Said)
        ]
        for order, (number, place, said) in enumerate(spoken):
            moment = self.moments[number]
            after = self.moments[number + 1].on if number + 1 < len(self.moments) else moment.on
            there = (moment.on | after) - {said.speaker}
            if said.is_over or said.speaker not in moment.on | after | moment.involved:
                there = frozenset()
            nearby = (*spoken[max(order - LATE, 0) : order][::-1], *spoken[order : order + LATE])
            others = [each.speaker for _, _, each in nearby if not (each.is_over or each.is_dual)]
            if said.is_dual:
                there -= {spoken[order - 1][2].speaker}
            only = list(there) if len(there) == 1 else []
            asked = (
                [said.listener] if said.listener else [*self._called(said.words), *others, *only]
            )
            listener = next((role for role in asked if role in there), None)
            moment.steps[place] = said._replace(listener=listener)

    def _called(self, words: str) -> list[Role]:
        """`Well, Mr Hale, tell us.` A name that has a clause to itself is said to its owner."""
        return [
            role
            for role, start, end in self._mentions.found_in(words)
            if re.search(r"(?:^|[,.!?] |\bdear )$", words[:start])
            and re.match(r"[,.!?]|$", words[end:])
        ]
