"""Reads Final Draft's FDX, which is XML."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring

from ...world.messages import OffbookError
from ..model import Billing, Direction, Remark, Scene, Screenplay, Speech
from .conventions import TRANSITION, action_of, add_heading, is_slugline, played, speech_of
from .plays.outline import heading_in

REMEDY = "In Final Draft, save it again as a Final Draft Document (.fdx)."
_DECLARATION = re.compile(r"\s*<\?xml[^>]*>")
_UNPRINTED = re.compile(r"transition|outline.*|summary|note|end of act|sequence|show/ep.*")
_SPOKEN = {"dialogue", "lyrics", "singing"}


def read_final_draft(text: str) -> Screenplay:
    root = _root(text)
    play = Screenplay(next(filter(None, map(_text_of, root.iterfind("TitlePage/*/Paragraph"))), ""))
    scenes = [Scene()]
    cue, parts, is_dual = "", list[str | Direction](), False
    for kind, words, is_second in (*_paragraphs(root), ("note", "", False)):
        if cue and (kind in _SPOKEN or kind == "parenthetical"):
            parts.append(words if kind in _SPOKEN else Direction(words.strip("() ")))
            continue
        if cue:
            scenes[-1].events.append(_speech(cue, parts, is_dual))
        cue, parts, is_dual = words if kind == "character" else "", [], is_second
        if kind == "cast list":
            play.cast_list += [Billing(name.strip()) for name in words.split(",")]
        elif kind in {"scene heading", "new act"} and heading_in(words) and not is_slugline(words):
            scenes.append(Scene(words))
        elif kind == "scene heading" or (kind == "general" and is_slugline(words)):
            add_heading(scenes, words)
        elif kind in {"shot", "new act", "lyrics"}:
            scenes[-1].events.append(Remark(words))
        elif not (cue or _UNPRINTED.fullmatch(kind) or TRANSITION.fullmatch(words)):
            is_bracketed = words.startswith("(") and words.endswith(")")
            scenes[-1].events.append(action_of(words[1:-1] if is_bracketed else words))
    play.scenes = played(scenes)
    return play


def _root(text: str) -> Element:
    # Entities are declared nowhere else, and they can name files or swell without end.
    if re.search("<!(?:DOCTYPE|ENTITY)", text, re.I):
        raise OffbookError(
            f"The script is a web page, or XML that declares entities, which is not read. {REMEDY}"
        )
    declared = _DECLARATION.match(text)  # its encoding may no longer be the file's
    lines = "\n" * declared[0].count("\n") if declared else ""
    try:
        root = fromstring(lines + text[declared.end() if declared else 0 :])
    except ParseError as error:
        raise OffbookError(f"The script's XML is broken ({error}). {REMEDY}") from error
    if root.tag != "FinalDraft":
        raise OffbookError(f"The script is XML, but <{root.tag}> is not Final Draft's. {REMEDY}")
    return root


def _paragraphs(root: Element) -> Iterator[tuple[str, str, bool]]:
    """Each one's type and words, and whether it is the second cue of a dual dialogue."""
    for element in root.iterfind("Content/*"):
        dual = element if element.tag == "DualDialogue" else element.find("DualDialogue")
        for number, paragraph in enumerate([element] if dual is None else dual):
            if words := _text_of(paragraph):
                yield paragraph.get("Type", "General").strip().lower(), words, number > 0


def _text_of(paragraph: Element) -> str:
    """Its runs of styled text, and not those of a note inside it."""
    return " ".join("".join(run.text or "" for run in paragraph.iterfind("Text")).split())


def _speech(cue: str, parts: list[str | Direction], is_dual: bool) -> Speech | Direction:
    """Final Draft shows a cue in capitals however it was typed."""
    name, bracket, extensions = cue.partition("(")
    return (
        speech_of(name.upper() + bracket + extensions, parts, is_dual) if parts else Direction(cue)
    )
