"""Reads a script in any of its formats, which is told from the content."""

import re
import unicodedata
from itertools import groupby

from ...world.files import tidied
from ...world.messages import OffbookError
from ..model import Screenplay
from ..names import titled
from .final_draft import read_final_draft
from .fountain import is_marked_as_fountain, read_fountain
from .plays import has_acts, read_plays
from .typescript import as_fountain, is_typescript

LONGEST_SCRIPT = 8_000_000  # characters, which is some ten features in Final Draft's XML
MOST_BARE_PARAGRAPHS = 20
_XML = re.compile(r"\s*<(?:[?!]|FinalDraft|html)", re.I)
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u2060]")
_SPACE = re.compile(r"[^\S\n\t]")


def read_screenplays(text: str) -> list[Screenplay]:
    """A book of plays holds several."""
    if len(text) > LONGEST_SCRIPT:
        raise OffbookError(
            f"The script has {len(text):,} characters, and the limit is {LONGEST_SCRIPT:,}. "
            "Save a part of it as a file of its own."
        )
    text = unicodedata.normalize("NFC", tidied(text))
    text = _SPACE.sub(" ", _UNSEEN.sub("", re.sub("[\u2028\u2029\x85]", "\n", text)))
    found = [read_final_draft(text)] if _XML.match(text) else _read_plain(_single_spaced(text))
    found = [each for each in found if each.scenes]
    if not found:
        raise OffbookError(
            "The script has no action and no dialogue. Choose a screenplay in Fountain or Final "
            "Draft's FDX, or a stage play in plain text."
        )
    for each in found:
        each.title = titled(each.title) if each.title.isupper() else each.title
    scenes = [scene for each in found for scene in each.scenes]
    is_prose = not any(scene.heading or scene.speeches for scene in scenes)
    if is_prose and sum(len(scene.events) for scene in scenes) > MOST_BARE_PARAGRAPHS:
        raise OffbookError(
            "No speaker and no scene heading was found, so this is not read as a script. Begin "
            "each speech with its speaker's name, as in TOM: Hello."
        )
    return found


def _read_plain(text: str) -> list[Screenplay]:
    screenplay = read_fountain(as_fountain(text) if is_typescript(text) else text)
    plays = read_plays(text)
    on_screen, on_stage = _turns([screenplay]), _turns(plays)
    # A name on a line of its own is a cue to both, so only a clear lead tells them apart.
    if on_stage > 2 * on_screen:
        return plays
    if is_marked_as_fountain(text) or any(scene.location for scene in screenplay.scenes):
        return [screenplay]
    return plays if on_stage and has_acts(text) else [screenplay]


def _turns(screenplays: list[Screenplay]) -> int:
    """How often the speaker changes."""
    cues = (speech.cue for each in screenplays for s in each.scenes for speech in s.speeches)
    return len(list(groupby(cues)))


def _single_spaced(text: str) -> str:
    """Line ends that were converted twice leave an empty line after every line."""
    gaps = [gap.count("\n") for gap in re.findall(r"\n\s*", text.strip())]
    if gaps and min(gaps) == 2 and max(gaps) > 2 and not any(gap % 2 for gap in gaps):
        return re.sub(r"\n[ \t]*\n", "\n", text)
    return text
