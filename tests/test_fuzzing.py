"""Whatever is done to a good text, its reader reads it or says why not. It never crashes."""

import os
import random
import re

import pytest
from support.readers import READERS, REFUSALS

ROUNDS = int(os.environ.get("OFFBOOK_FUZZ_ROUNDS", "60"))
MOST_SLIPS = 4
ODDITIES = [
    "",
    " ",
    "\n",
    "\r",
    "\t",
    "\0",
    "\ufeff",
    "\xa0",
    "é",
    "ß",
    "İ",
    "²",
    "½",
    "٣",
    "猫",
    "🙂",
]
ODDITIES += [*"\"'()[]{}<>,;:.#@^%*/\\-+=&|!", "0", "-1", "1e999", "nan", "inf", "0.5", "9" * 5000]


def damaged(text, chance):
    """With a few of its words lost, swapped, repeated or mistyped."""
    pieces = re.findall(r"\w{1,20}|\W", text)
    for _ in range(chance.randint(1, MOST_SLIPS)):
        at, other = chance.randrange(len(pieces)), chance.randrange(len(pieces))
        run = pieces[other : other + chance.randint(1, 8)]
        added = chance.choice([[chance.choice(ODDITIES)], run[:1], run, [""]])
        pieces[at : at + chance.choice([0, 1, 1, 5])] = added
    return "".join(pieces)


@pytest.mark.parametrize("name", READERS)
def test_a_damaged_text_is_read_or_refused(name):
    reader, chance, refused = READERS[name], random.Random(name), []
    assert reader.read(reader.sample)
    for _ in range(ROUNDS):
        text = damaged(reader.sample, chance)
        try:
            reader.read(text)
        except REFUSALS as refusal:
            refused.append(str(refusal))
        except Exception as error:
            error.add_note(f"While reading {text!r}")
            raise
    assert all(refused)
