"""What every format of screenplay writes alike: scene headings, cues and transitions."""

import re

from ...vocabulary.nouns import words_of
from ..model import Direction, Event, Heard, Remark, Scene, Speech
from ..words import PLACES

_SIDE = re.compile(
    r"(int\.? ?/ ?ext|ext\.? ?/ ?int|i/e|interior|exterior|int|ext|est)(?:[.:]+ *| +|$)", re.I
)
_SCENE_NUMBER = re.compile(r" ?#[\w.-]+#$")
_IN_PASSING = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_BETWEEN_PARTS = re.compile(r"(?:^| )[-/] ?|[-/] |--+|[\u2013\u2014]+")
_TIME = (
    r"(?:(?:the|that|next|same|early|late|later|mid|following|present|a few|moments?|minutes?"
    r"|hours?|days?|years?|weeks?|seconds?|\d+) )*"
    r"(?:day|night|morning|afternoon|evening|dawn|dusk|sunset|sunrise|noon|midnight|twilight"
    r"|later|earlier|continuous|same|same time|present|magic hour|daytime|nighttime)"
)
_NO_PLACE = re.compile(
    rf"{_TIME}|\d{{4}}s?|[\d:.]+ ?[ap]\.?m|moving|flying|driving|travell?ing|establishing|series of"
    r" shots|flashback|dream|montage|intercut|cont(?:inued|'d)"
    r"|.*\b(?:pov|shot|angle|close ?up)\b.*",
    re.I,
)
_ENDS_IN_A_TIME = re.compile(rf"[.,] {_TIME}\.?$", re.I)
_OVER = re.compile(
    r"\b(?:v[./]? ?o|voice[- ]?over|filtered|pre-?lap|narrat\w+"
    r"|(?:on|over|from|via) (?:the )?(?:tv|radio|tape|intercom|speaker|screen|comms?|p\.?a)"
    r"|(?:over|from|via) (?:the )?(?:tele)?phone)\b",
    re.I,
)
_OFF = re.compile(r"\b(?:o[./]? ?[sc]|off[- ]?(?:screen|stage|camera))\b|^off$", re.I)
_CONTINUED = re.compile(r"cont(?:['\u2019]?d|inued|inuing)?\.?|more", re.I)
_EXTENSION = re.compile(r"\(([^()]*)\)?")
TRANSITION = re.compile(
    r""".*\bTO:
    | .*\b(?:FADES?|CUT|DISSOLVE|WIPE|INTERCUT|MONTAGE|FLASHBACK|SUPER|SUPERIMPOSE|TITLES?|INSERT
          |SCREEN|LATER|(?:OVER|ON|TO)\ BLACK|(?:CLOSE|ANGLE|OPEN)\ ON)\b.*:
    | (?:\w+\ )?(?:FADE|CUT|DISSOLVE|WIPE|IRIS)\ (?:IN|OUT|UP|(?:TO|FROM)(?:\ BLACK|\ WHITE)?)[.:]*
    | (?:OVER\ BLACK|BLACK\ ?OUT|THE\ END|BACK\ TO\ SCENE|\(?CONTINUED\)?)[.:]*""",
    re.VERBOSE,
)
_SHOT = re.compile(r"(?:\w+ )?(?:ANGLE|CLOSE|CLOSE-?UP|INSERT|POV|SHOT|SUPER|TITLE|ON|BACK TO)\b")


def is_slugline(line: str) -> bool:
    """`Interior designers arrive.` is none, for a word in full needs its capitals or a stop."""
    side = _SIDE.match(line)
    is_a_word = side and side[1].lower().endswith("erior") and side[0].endswith(side[1] + " ")
    return bool(side) and (not is_a_word or line.isupper())


def add_heading(scenes: list[Scene], line: str) -> None:
    """One that names no place, such as `THE FINGER`, is a shot within the scene that it is in."""
    heading = _SCENE_NUMBER.sub("", line)
    side = _SIDE.match(heading)
    rest = " ".join(_IN_PASSING.sub(" ", heading[side.end() if side else 0 :]).split())
    parts = [part.strip(" .,") for part in _BETWEEN_PARTS.split(_ENDS_IN_A_TIME.sub("", rest))]
    parts = [part for part in parts if part]
    location = tuple(part for part in parts if not _NO_PLACE.fullmatch(part))
    known = [word for part in location for word in words_of(part) if word in PLACES]
    has_a_time = any(re.fullmatch(_TIME, part, re.I) for part in parts)
    if side:
        scenes.append(Scene(heading, location, side[1].lower().startswith("e")))
    elif location and (has_a_time or (known and not _SHOT.match(heading.upper()))):
        scenes.append(Scene(heading, location, bool(known) and PLACES[known[-1]]))
    elif heading:
        scenes[-1].events.append(Remark(heading))


def unwrapped(text: str) -> str:
    """On one line. One that was broken at a hyphen, as in `to-night`, had no space there."""
    return " ".join(re.sub(r"(?<=\w-)\n(?=\w)", "", text).split())


def action_of(text: str) -> Event:
    return Remark(text) if text.isupper() and _SHOT.match(text) else Direction(text)


def name_in(cue: str) -> str:
    return " ".join(_EXTENSION.sub(" ", cue).split()).rstrip(": ")


def speech_of(cue: str, parts: list[str | Direction], is_dual: bool = False) -> Speech:
    """An extension in small letters, as in `TOM (sitting)`, is a parenthetical."""
    heard, kept = Heard.ON, list[str | Direction]()
    extensions = [each.strip() for each in _EXTENSION.findall(cue)]
    for part in [*map(Direction, extensions), *parts]:
        is_extension = isinstance(part, Direction) and part.text in extensions
        if isinstance(part, str):
            is_run_on = kept and isinstance(kept[-1], str)
            kept.append(f"{kept.pop()} {part}" if is_run_on else part)
        elif (is_extension or len(part.text.split()) < 3) and _OVER.search(part.text):
            heard = Heard.OVER
        elif (is_extension or len(part.text.split()) < 3) and _OFF.search(part.text):
            heard = Heard.OFF
        elif not (_CONTINUED.fullmatch(part.text) or (is_extension and not part.text.islower())):
            kept.append(part)
    return Speech(name_in(cue), tuple(kept), heard, is_dual)


def played(scenes: list[Scene]) -> list[Scene]:
    """Without an opening of titles alone, and headings that nothing follows."""
    return [scene for scene in scenes if not all(isinstance(each, Remark) for each in scene.events)]
