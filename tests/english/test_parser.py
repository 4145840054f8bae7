"""The parser in NumPy, against what spaCy itself made of the same sentences."""

import json
import random
from pathlib import Path

import pytest

from offbook.core.english import parse, verb_of

pytestmark = pytest.mark.every_blender
FOLDER = Path(__file__).parent
SENTENCES = (FOLDER / "sentences.txt").read_text("utf-8").splitlines()


def test_it_reads_as_spacy_does():
    recorded = (FOLDER / "as_spacy_reads.jsonl").read_text("utf-8").splitlines()
    theirs = [word for line in recorded for word in json.loads(line)]
    tokens = [token for sentence in SENTENCES for token in parse(sentence)]
    ours = [[each.text, each.tag, (each.head or each).index, each.dep] for each in tokens]
    assert ours == theirs


def test_any_jumble_of_words_makes_one_tree():
    chance, words = random.Random(4), [*" ".join(SENTENCES).split(), "\u4f60\u597d", "\U0001f600"]
    for _ in range(60):
        tokens = parse(" ".join(chance.choices(words, k=chance.randint(1, 40))))
        [root] = [token for token in tokens if token.head is None]
        assert sorted(token.index for token in root.subtree()) == list(range(len(tokens)))


def test_a_verb_is_found_from_any_of_its_forms():
    forms = {"Crosses": "cross", "tries": "try", "lying": "lie", "sitting": "sit", "went": "go"}
    forms |= {"staring": "stare", "singing": "sing", "lay": "lay", "sofas": ""}
    assert {form: verb_of(form) for form in forms} == forms
    assert verb_of("lay", is_past=True) == "lie"
