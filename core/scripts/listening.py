"""To whom each speech is said."""

import re

from .mentions import Mentions, Role
from .passages import Passage, Said

NEARBY = 10  # speeches, within which another speaker is in the same conversation
_TO_NOBODY = re.compile(
    r"\b(?:aside|to (?:him|her)self|(?:into|on) (?:the )?(?:tele)?phone)\b", re.I
)
_TO = re.compile(
    r"(?:^|[,;.] |ly |\b(?:turn\w*|aside|then|call\w*|whisper\w*) )to (?:the )?$", re.I
)
_ONLY_TO = re.compile(r"to (?:the )?", re.I)
_BEFORE_A_CALL, _AFTER_A_CALL = re.compile(r"(?:^|[,.!?] |\bdear )$"), re.compile(r"[,.!?]|$")


def is_an_aside(parenthetical: str) -> bool:
    return bool(_TO_NOBODY.search(parenthetical))


def addressed_in(parenthetical: str, mentions: Mentions) -> tuple[Role | None, bool]:
    """Whom it says that the words are for, and whether it says no more."""
    for role, start, end in mentions.found_in(parenthetical):
        before, after = parenthetical[:start], parenthetical[end:]
        if _TO.search(before) and not after.startswith(("'", "\u2019")):
            return role, bool(_ONLY_TO.fullmatch(before) and not after.strip(". "))
    return None, False


def find_listeners(passages: list[Passage], mentions: Mentions) -> None:
    """Whom the words name, or else the last who spoke and is still there, or else the next.

    A speech that is given its own speaker for a listener gets none.
    """
    spoken = [
        (number, place, step)
        for number, passage in enumerate(passages)
        for place, step in enumerate(passage.steps)
        if isinstance(step, Said)
    ]
    speeches = [said for _, _, said in spoken]
    for order, (number, place, said) in enumerate(spoken):
        on = frozenset[Role]().union(*(each.on for each in passages[number : number + 2]))
        is_seen = not said.is_over and said.speaker in on | passages[number].involved
        there = on - {said.speaker} if is_seen else frozenset()
        if said.is_dual:
            there -= {speeches[order - 1].speaker}
        nearby = *speeches[max(order - NEARBY, 0) : order][::-1], *speeches[order : order + NEARBY]
        likely = _called(said.words, mentions)
        likely += [each.speaker for each in nearby if not (each.is_over or each.is_dual)]
        likely += there if len(there) == 1 else ()
        asked = [said.listener] if said.listener else likely
        listener = next((role for role in asked if role in there), None)
        passages[number].steps[place] = said._replace(listener=listener)


def _called(words: str, mentions: Mentions) -> list[Role]:
    """`Well, Mr Hale, tell us.` A name that has a clause to itself is said to its owner."""
    return [
        role
        for role, start, end in mentions.found_in(words)
        if _BEFORE_A_CALL.search(words[:start]) and _AFTER_A_CALL.match(words, end)
    ]
