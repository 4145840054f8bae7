"""The grammar of a sentence. What a verb makes of its parts is decided later, with the scene."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedToken

from ...english import verb_of
from ...vocabulary.nouns import squashed
from ...vocabulary.referents import Phrase, Refusal
from ...vocabulary.referents.phrases import Qualifier
from ...world.spelling import nearest_spelling
from . import lexicon
from .action_words import HAND_IN_HAND
from .linking import joined
from .syntax import Clause, Cue
from .tagging import Tag, Vocabulary
from .words import NAMED, OWNS, Word

GRAMMAR = """
sentence: clause ((LINK | WHILE) clause | LINK ellipsis)*
        | WHILE clause LINK clause (LINK clause)*

clause: _lead* VERB _trail*
      | _lead* subject _how* VERB _trail*
      | _lead* subject _how* COLON _lead* VERB _trail*
      | _lead* subject _how* QUOTE
      | _lead* QUOTE COMMA? (subject VERB | VERB speaker) _trail*
ellipsis: qualifier+ | PARTICLE
state: subject ADVERB* VERB (NOT | _part)*

_how: ADVERB | THEN
_lead: (_cue | THEN | ADVERB) COMMA?
_cue: MEANWHILE | AT_FRAME NUMBER | TIME | DELAY | WHEN state
_trail: _part | _cue | QUOTE | LASTS | METRES | TIMES | BY_FRAME NUMBER | UNTIL state
_part: phrases | qualifier | PARTICLE | ADVERB

subject: phrases qualifier*
speaker: phrases -> subject
qualifier: RELATIVE? PREPOSITION phrases
phrases: phrase (AND phrase)*
phrase: PRONOUN
      | NAME (OWNS WORD+)?
      | (QUANTIFIER | NUMBER)? (DETERMINER | POSSESSIVE)? WORD+ (OWNS WORD+)?
      | (QUANTIFIER | NUMBER) NAME OWNS WORD+
      | (DETERMINER | POSSESSIVE) NUMBER WORD+
      | DETERMINER NAME (OWNS WORD+)?

%declare ADVERB AND AT_FRAME BY_FRAME COLON COMMA DELAY DETERMINER LASTS LINK MEANWHILE METRES NAME
%declare NOT NUMBER OWNS PARTICLE POSSESSIVE PREPOSITION PRONOUN QUANTIFIER QUOTE RELATIVE THEN
%declare TIME TIMES UNTIL VERB WHEN WHILE WORD
"""
LONGEST_SENTENCE = 120  # words
WHAT_TO_ASK = (
    "Ask whether someone is in a room, is near something, sees, touches or has it, is seated or "
    "speaks."
)
HOW_TO_TEACH = "Give the character a clip of that name, or define the verb."
NEGATIONS = {"not", "never", "doesnt", "dont", "cannot", "cant", "wont"}
MOST_RETRIES = 300
_FIELDS = {"QUOTE": "quote", "LASTS": "lasts", "METRES": "metres", "TIMES": "times"}
_CUES = {"TIME": "time", "DELAY": "delay", "WHEN": "when", "AT_FRAME": "frame"}
_ARGUED = {"BY_FRAME": "by_frame", "UNTIL": "until"}


@cache
def _parser(start: str) -> Lark:
    return Lark(GRAMMAR, parser="lalr", start=start)


def parse_sentence(line: str, words: list[Word], vocabulary: Vocabulary) -> tuple[Clause, ...]:
    reader = _Reader(line, words, vocabulary, "sentence")
    children = reader.parse().children
    clauses: list[Clause] = []
    opens_with_while = isinstance(children[0], Token)
    for before, child in zip([None, *children], children, strict=False):
        if isinstance(child, Tree):
            alongside = len(clauses) == 1 if opens_with_while else _kind(before) == "WHILE"
            more = child is not children[-1]
            clause = replace(reader.clause(child), alongside=alongside, leads_on=more)
            link = "" if before is None else reader.text([before])
            if child.data == "ellipsis":  # `looks at Tom, then at Ana`
                if not link or any(not part.relation for part in clauses[-1].parts):
                    raise Refusal(f"'{clause.text}' has no verb. Give it one.")
                clause = replace(clause, verb=clauses[-1].verb, written=clauses[-1].written)
            elif link.lower() == "who":
                clause = replace(clause, subject=Phrase(link, pronoun="who"))
            if clauses and child.data != "ellipsis":
                clauses[-1], clause = joined(clauses[-1], link.lower(), clause)
            clauses.append(clause)
    return tuple(clauses)


def parse_state(line: str, words: list[Word], vocabulary: Vocabulary) -> Clause:
    """What follows `when`."""
    if not words:
        raise Refusal("nothing is said to happen. Name someone, and a state.")
    reader = _Reader(line, words, vocabulary, "state")
    return reader.clause(reader.parse())


def unknown_verb(written: str, more_verbs: list[str], remedy: str = HOW_TO_TEACH) -> Refusal:
    typed, known = written.lower(), [*lexicon.VERBS, *more_verbs]
    known = list(map(lexicon.third_person, known)) if typed.endswith("s") else known
    # A word that is spelt rightly is no slip for another.
    known = [verb for verb in known if verb[0] == typed[0] and not verb_of(typed)]
    slip = nearest_spelling(typed, known, quote="'")
    return Refusal(f"there is no verb '{written}'.{slip} {remedy}")


class _Reader:
    """Feeds the parser each place's likeliest tag, and goes back when that leads nowhere."""

    def __init__(self, line: str, words: list[Word], vocabulary: Vocabulary, start: str) -> None:
        if len(words) > LONGEST_SENTENCE:
            raise Refusal(f"a sentence has more than {LONGEST_SENTENCE} words. Break it up.")
        self._line, self._words, self._vocabulary, self._start = line, words, vocabulary, start
        self._tags: dict[int, Tag] = {}
        """By the place of its first word."""
        self._furthest: list[tuple[int, Tag]] = []
        self._retries = 0

    def parse(self) -> Tree[Token]:
        tree = self._go_on(_parser(self._start).parse_interactive(), 0)
        if tree is None:
            raise self._why_not()
        return tree

    def _go_on(self, parser: Any, place: int) -> Tree[Token] | None:
        if place > sum(tag.length for _, tag in self._furthest):
            self._furthest = list(self._tags.items())
        if place == len(self._words):
            return _fed(parser, Token("$END", "")) or None
        expected = parser.choices()
        for tag in self._vocabulary.tags_at(self._words, place):
            if tag.kind not in expected or self._retries > MOST_RETRIES:
                continue
            parser = parser or self._replayed()
            self._tags[place] = tag
            fits = _fed(parser, Token(tag.kind, "", place)) is not False
            if fits and (tree := self._go_on(parser, place + tag.length)):
                return tree
            del self._tags[place]
            parser = None
        return None

    def _replayed(self) -> Any:
        self._retries += 1
        parser = _parser(self._start).parse_interactive()
        for place, tag in self._tags.items():
            parser.feed_token(Token(tag.kind, "", place))
        return parser

    def _why_not(self) -> Refusal:
        words, read = self._words, self._furthest
        place = sum(tag.length for _, tag in read)
        negation = next((word for word in words if word.key in NEGATIONS), None)
        if negation and not any(tag.kind in {"WHEN", "UNTIL"} for _, tag in read):
            return Refusal(f"'{negation.text}' cannot be acted. Say only what does happen.")
        if words[0].key == "before":
            return Refusal("a sentence cannot begin with 'Before'. Put the two in their order.")
        breaks = [k for k, (_, tag) in enumerate(read) if tag.kind in {"LINK", "WHILE", "COMMA"}]
        clause = read[breaks[-1] + 1 if breaks else 0 :]
        if not any(tag.kind == "VERB" for _, tag in clause):
            loose = [words[k] for k, tag in clause if tag.kind == "WORD"]
            loose = [word for word in loose if word.key not in self._vocabulary.cast]
            loose += [
                word
                for word in words[place : place + 1]
                if word.key.isalpha() and word.key not in lexicon.PREPOSITIONS
            ]
            if loose and not self._vocabulary.is_verb(words, min(place, len(words) - 1)):
                return self._unknown_verb(next((w for w in loose if w.key[-1] == "s"), loose[0]))
        if place == len(words):
            return Refusal(f"the sentence stops short after '{words[-1].text}'. Finish it.")
        rest = self._line[words[place].start : words[-1].end]
        return Refusal(f"'{rest}' was not understood. Reword it as the phrase book does.")

    def _unknown_verb(self, word: Word) -> Refusal:
        otherwise = WHAT_TO_ASK if self._start == "state" else HOW_TO_TEACH
        if any(each.key == ":" for each in self._words) and word.text[0].isupper():
            otherwise = f"If it is spoken, put it in quotes. {otherwise}"
        return unknown_verb(word.text, self._vocabulary.own_verbs, otherwise)

    def clause(self, tree: Tree[Token]) -> Clause:
        fields: dict[str, Any] = {"verb": "say", "parts": (), "particles": (), "adverbs": ()}
        cue: dict[str, Any] = {}
        children = iter(tree.children)
        for child in children:
            kind = _kind(child)
            if kind in _CUES or kind in _ARGUED:
                value = self._value(child if kind in {"TIME", "DELAY"} else next(children))
                (cue if kind in _CUES else fields)[(_CUES | _ARGUED)[kind]] = value
            elif kind == "QUOTE" and "quote" in fields:
                fields["quote"] += f" {self._value(child)}"
            elif kind in _FIELDS or kind == "subject":
                fields[_FIELDS.get(kind, kind)] = self._value(child)
            elif kind in {"PARTICLE", "ADVERB"}:
                fields[f"{kind.lower()}s"] += (self._value(child),)
            elif kind in {"phrases", "qualifier"}:
                part = self._value(child)
                fields["parts"] += (part if kind == "qualifier" else Qualifier("", part),)
            elif kind == "VERB":
                fields |= {"verb": self._value(child), "written": self.text([child])}
            elif kind == "NOT":
                fields["negated"] = True
            elif kind == "MEANWHILE":
                cue["meanwhile"] = True
        fields["parts"] = _without_echoes(fields["parts"])
        if self._is_inverted(fields):
            fields["subject"], fields["parts"] = fields["parts"][0].phrase, fields["parts"][1:]
        if (company := self._company(fields)) and (subject := fields.get("subject")):
            fields["parts"] = tuple(part for part in fields["parts"] if part not in company)
            fields["subject"] = replace(
                subject, also=(*subject.also, *(each.phrase for each in company))
            )
        return Clause(**fields, text=self.text([tree]), cue=Cue(**cue))

    def _is_inverted(self, fields: dict[str, Any]) -> bool:
        """`Enter Tom.`"""
        is_a_call = (
            fields.get("written", "").lower() in {"enter", "exit"} and "subject" not in fields
        )
        first = [part for part in fields["parts"][:1] if is_a_call and not part.relation]
        return any("".join(part.phrase.words) in self._vocabulary.cast for part in first)

    def _company(self, fields: dict[str, Any]) -> list[Qualifier]:
        """In `exits with Tom` and `walks hand in hand with Tom`, Tom is a subject too."""
        company = [part for part in fields["parts"] if part.relation == "with"]
        if HAND_IN_HAND in fields["adverbs"]:
            return company
        comes_or_goes = lexicon.lemma_of(fields.get("written", "")) in {"enter", "exit", "leave"}
        comes_or_goes |= fields["verb"] in {"go", "run"} and fields["particles"] in {
            ("in",),
            ("out",),
        }
        cast = self._vocabulary.cast
        return [part for part in company if comes_or_goes and "".join(part.phrase.words) in cast]

    def _value(self, node: Any) -> Any:
        if isinstance(node, Token):
            return self._tags[node.start_pos or 0].value
        if node.data == "state":
            return self.clause(node)
        if node.data == "phrase":
            return self._phrase(node.children)
        if node.data == "qualifier":
            *_, preposition, phrases = node.children
            relation, written = self._value(preposition), self.text([preposition])
            return Qualifier(relation, self._value(phrases), written, len(node.children) > 2)
        first, *rest = (self._value(child) for child in node.children if isinstance(child, Tree))
        return first.qualified(rest) if node.data == "subject" else replace(first, also=(*rest,))

    def _phrase(self, tokens: list[Token]) -> Phrase:
        text, kinds = self.text(tokens), [token.type for token in tokens]
        values = {token.type: self._value(token) for token in tokens}
        quantity = values.get("QUANTIFIER") or round(values.get("NUMBER", 0))
        if "NUMBER" in values and quantity < 1:
            raise Refusal(f"'{text}' is none at all. Ask for one or more.")
        if "OWNS" in kinds:
            split = kinds.index("OWNS")
            owner = self._phrase(tokens[kinds[0] in {"QUANTIFIER", "NUMBER"} : split])
            return Phrase(text, self._keys(tokens[split + 1 :]), "", quantity or "", owner=owner)
        if text.lower() == "everything":
            return Phrase(text, ("thing",), quantity="all")
        named = [token for token in tokens if token.type in {"WORD", "NAME"}]
        possessive = values.get("POSSESSIVE")
        determiner = values.get("DETERMINER") or ""
        if text.lower().startswith("some ") and text.endswith("s"):
            quantity = "a few"
        return Phrase(
            text,
            self._keys(named),
            determiner,
            quantity or "",
            values.get("PRONOUN", ""),
            Phrase(possessive, pronoun=possessive) if possessive else None,
        )

    def _keys(self, tokens: list[Token]) -> tuple[str, ...]:
        keys: list[str] = []
        for word in self._words_of(tokens):
            if word.key == OWNS:
                keys[-1] += squashed(word.text)
            elif word.key == NAMED:
                keys.append(squashed(word.text))
            elif squashed(word.key):
                keys.append(squashed(word.key))
        return tuple(keys)

    def _words_of(self, nodes: list[Any]) -> Iterator[Word]:
        for node in nodes:
            if isinstance(node, Tree):
                yield from self._words_of(node.children)
            else:
                yield from self._words[
                    node.start_pos : node.start_pos + self._tags[node.start_pos].length
                ]

    def text(self, nodes: list[Any]) -> str:
        words = list(self._words_of(nodes))
        return self._line[words[0].start : words[-1].end].lstrip(", ")


def _without_echoes(parts: tuple[Qualifier, ...]) -> tuple[Qualifier, ...]:
    """In `the table with the book on it`, the last two words only bind `with` to the table."""
    kept: list[Qualifier] = []
    for part in parts:
        is_echo = part.relation in {"on", "in"} and part.phrase.pronoun in {"it", "them"}
        if is_echo and kept and kept[-1].relation == "with":
            kept[-1] = kept[-1]._replace(binds=True)
        else:
            kept.append(part)
    return tuple(kept)


def _kind(node: Any) -> str:
    return str(node.data) if isinstance(node, Tree) else getattr(node, "type", "")


def _fed(parser: Any, token: Token) -> Any:
    """False if the token does not fit. At the end, the tree."""
    try:
        return parser.feed_token(token)
    except UnexpectedToken:
        return False
