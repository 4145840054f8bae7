"""What `he does so` stands for: the last thing that someone was asked to do."""

import re

from ....english import verb_of
from .. import lexicon
from .predicates import Predicate

_COURTESIES = re.compile(r"^(?:(?:please|pray|now|do|just|then|well|oh|here|come,),? )+", re.I)
_PRO_FORMS = {"do": {"so"}, "obey": set(), "comply": set()}


def is_compliance(predicate: Predicate) -> bool:
    wanted = _PRO_FORMS.get(predicate.verb)
    return wanted is not None and wanted <= {*predicate.adverbs} and not predicate.complements


def order_in(talk: str, speaker: str) -> str:
    """`Give me your hat.` as `gives Mia their hat`. Empty, unless the talk ends with an order."""
    sentences = [each.strip() for each in re.split(r"[.!?;]", talk) if each.strip()]
    order = _COURTESIES.sub("", "".join(sentences[-1:])).partition(",")[0]
    verb, *rest = order.split() or [""]
    if not verb or verb_of(verb) != verb.lower():
        return ""
    persons = {"me": speaker, "my": f"{speaker}'s", "your": "their", "yourself": "themselves"}
    return " ".join([lexicon.third_person(verb.lower()), *(persons.get(k, k) for k in rest)])
