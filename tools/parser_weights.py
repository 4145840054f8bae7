"""Converts spaCy's en_core_web_sm to presets/english/, and records how spaCy reads some sentences.

Run it with a Python that has spaCy 3.8 and the model, such as conda-forge's
`spacy-model-en_core_web_sm`.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.lang.norm_exceptions import BASE_NORMS
from spacy.symbols import IDS

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / "presets" / "english"
SENTENCES = ROOT / "tests" / "english" / "sentences.txt"
CREDIT = """parser.npz holds the tagger, the parser and the lists of words of en_core_web_sm {},
converted by tools/parser_weights.py. These are their licences and sources.

"""


def parameters(model: Any, layer: str, name: str) -> list[np.ndarray]:
    """Of every layer of one kind, in the order in which they are applied."""
    nodes = (node for node in model.walk(order="dfs_pre") if node.name == layer)
    return [np.asarray(node.get_param(name), dtype=np.float16) for node in nodes]


def encoder(model: Any) -> dict[str, np.ndarray]:
    tables = [node for node in model.walk(order="dfs_pre") if node.name == "hashembed"]
    mixing, *windows = parameters(model, "maxout", "W")
    return {
        "embeddings": np.vstack(parameters(model, "hashembed", "E")),
        "embedding_rows": np.array([table.get_dim("nV") for table in tables]),
        "embedding_seeds": np.array([table.attrs["seed"] for table in tables]),
        "mixing": mixing,
        "windows": np.array(windows),
        "biases": np.array(parameters(model, "maxout", "b")),
        "gains": np.array(parameters(model, "layernorm", "G")),
        "offsets": np.array(parameters(model, "layernorm", "b")),
    }


def tagger(pipe: Any) -> dict[str, np.ndarray]:
    return {
        "tags": np.array(pipe.labels),
        "tag_weights": parameters(pipe.model, "softmax", "W")[0],
        "tag_biases": parameters(pipe.model, "softmax", "b")[0],
    }


def parser(pipe: Any) -> dict[str, np.ndarray]:
    narrowing, scoring = parameters(pipe.model, "linear", "W")
    narrowing_biases, scoring_biases = parameters(pipe.model, "linear", "b")
    return {
        "moves": np.array([pipe.moves.get_class_name(k) for k in range(pipe.moves.n_moves)]),
        "narrowing": narrowing,
        "narrowing_biases": narrowing_biases,
        "hidden": parameters(pipe.model, "precomputable_affine", "W")[0],
        "hidden_biases": parameters(pipe.model, "precomputable_affine", "b")[0],
        "hidden_padding": parameters(pipe.model, "precomputable_affine", "pad")[0],
        "scoring": scoring,
        "scoring_biases": scoring_biases,
    }


def _as_bytes(words: Iterable[str]) -> np.ndarray:
    return np.array(sorted(words), dtype="S")


def lexicon(nlp: Any) -> dict[str, np.ndarray]:
    strings, lookups = nlp.vocab.strings, nlp.get_pipe("lemmatizer").lookups
    norms = {strings.add(word): norm for word, norm in BASE_NORMS.items()}
    norms |= dict(nlp.vocab.lookups.get_table("lexeme_norm"))
    irregular = lookups.get_table("lemma_exc")["verb"]
    listed = {kind: lookups.get_table("lemma_index")[kind] for kind in ("verb", "noun")}
    return {
        "norms": np.array([(key, strings.add(norm)) for key, norm in norms.items()], np.uint64),
        "symbols": np.array([word.encode() for word in IDS]),
        "symbol_numbers": np.array(list(IDS.values())),
        **{f"{kind}s": _as_bytes(filter(str.isalpha, own)) for kind, own in listed.items()},
        "irregular": np.array([(form, own[0]) for form, own in irregular.items()], dtype="S"),
    }


def reading(nlp: Any, sentence: str) -> list[tuple[str, str, int, str]]:
    """As one sentence, whatever spaCy would make of its punctuation."""
    doc = nlp.make_doc(sentence)
    for token in doc[1:]:
        token.is_sent_start = False
    for name in ("tok2vec", "tagger", "parser"):
        doc = nlp.get_pipe(name)(doc)
    return [(token.text, token.tag_, token.head.i, token.dep_) for token in doc]


def main() -> None:
    nlp = spacy.load("en_core_web_sm")
    arrays = encoder(nlp.get_pipe("tok2vec").model) | tagger(nlp.get_pipe("tagger"))
    arrays |= parser(nlp.get_pipe("parser")) | lexicon(nlp)
    np.savez_compressed(FOLDER / "parser.npz", **arrays)
    licences = [(nlp.path / name).read_text("utf-8") for name in ("LICENSE", "LICENSES_SOURCES")]
    credit = CREDIT.format(nlp.meta["version"]) + "\n\n".join(licences)
    (FOLDER / "parser-licence.txt").write_text(credit.strip() + "\n", "utf-8")
    rows = [json.dumps(reading(nlp, line)) for line in SENTENCES.read_text("utf-8").splitlines()]
    SENTENCES.with_name("as_spacy_reads.jsonl").write_text("\n".join(rows) + "\n", "utf-8")


if __name__ == "__main__":
    main()
