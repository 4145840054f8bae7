"""Two things that one character is to do at once: `walks in, eating a sandwich`.

The voice, the eyes and a gesture go with anything. Of what takes the whole body, only a little
does, and the rest is refused rather than acted in turn.
"""

from ...vocabulary.referents import Refusal
from .syntax import Clause

_POSTURES = {"sit", "stand", "wait", "stop"}
_DONE_AT_REST = {"eat", "bite", "drink", "read", "pick up", "take", "put", "open", "close", "wait"}
_LASTING = {"eat", "bite", "drink", "read", "follow", "chase", "wander", "flee"}
_ENDINGS = {"open", "close", "face", "turn", "shun", "sit", "stop"}
"""As participles these tell how a move ends: `goes out, closing the door`."""


def check_overlap(clause: Clause, who: str) -> None:
    """Of a clause and the one that it goes on during, which both take the whole body."""
    other = clause.during
    assert other is not None
    if other.is_participle and not clause.is_participle:  # `Picking up the cup, Mia goes out.`
        is_fine = other.verb not in _LASTING and not clause.alongside
    elif other.verb in _POSTURES and clause.verb in _DONE_AT_REST:
        is_fine = True
    else:
        ends_it = clause.verb in _ENDINGS and other.verb not in _LASTING
        is_fine = ends_it and clause.is_participle and not clause.alongside
    if not is_fine:
        raise Refusal(
            f"{who} cannot act '{clause.written}' and '{other.written}' at once. Put them in "
            "their order, with 'then'."
        )


def is_at_rest(clause: Clause) -> bool:
    """`Sits, drinking from the cup` does not mean getting up for it."""
    other = clause.during
    if other is None or clause.subject or other.verb not in _POSTURES:
        return False
    return clause.is_participle or clause.alongside
