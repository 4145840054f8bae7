"""The words that tell a feeling: about a character, or in what it says."""

import re
from collections.abc import Iterable

from ...world.feelings import CALM, PLAIN, SLIGHT, STRONG, Mood
from .lexicon import table

_BY_STRENGTH = {
    SLIGHT: table(
        happy="pleased, glad, gladly, content, contentedly, amused, warmly, fondly, kindly, "
        "smiling, affectionately, tenderly, genially, cordially, playfully, relieved",
        sad="unhappy, unhappily, wistful, wistfully, disappointed, glum, glumly, sorry, "
        "apologetically, regretfully, ruefully, sulky, sulkily, sullen, sullenly, reproachfully",
        angry="annoyed, irritated, irritably, impatient, impatiently, coldly, sharply, "
        "sternly, curtly, vexed, stern, severely, resentfully, peevishly, testily",
        afraid="nervous, nervously, anxious, anxiously, worried, uneasy, uneasily, timid, "
        "timidly, apprehensive, apprehensively, troubled, agitated, embarrassed",
        surprised="puzzled, confused, bewildered, perplexed, wonderingly",
        disgusted="scornful, scornfully, disdainful, disdainfully, mocking, mockingly",
        tired="bored, drowsy, drowsily",
    ),
    PLAIN: table(
        happy="happy, happily, cheerful, cheerfully, merrily, brightly, gaily, excited, "
        "excitedly, laughing, joyous, joyously, cheerily, radiant, triumphant, triumphantly",
        sad="sad, sadly, upset, hurt, gloomy, gloomily, sorrowfully, mournfully, ashamed, "
        "dejected, dejectedly, despondent, despondently, mournful, sorrowful",
        angry="angry, angrily, crossly, mad, indignant, indignantly, bitterly, hotly",
        afraid="afraid, scared, frightened, fearful, fearfully, alarmed, in fear",
        surprised="surprised, startled, in surprise, with surprise, incredulous, incredulously",
        disgusted="disgusted, disgustedly, in disgust, with disgust, contemptuously",
        tired="tired, tiredly, weary, wearily, sleepy, sleepily",
        calm="calm, calmly",
    ),
    STRONG: table(
        happy="delighted, delightedly, overjoyed, joyful, joyfully, thrilled, ecstatic",
        sad="miserable, miserably, heartbroken, devastated, tearful, tearfully, in tears, sobbing",
        angry="furious, furiously, enraged, livid, fiercely, in a rage, in anger",
        afraid="terrified, horrified, panicked, in terror, in a panic, in horror",
        surprised="astonished, amazed, shocked, stunned, in amazement",
        disgusted="revolted, appalled, sickened",
        tired="exhausted, worn out",
    ),
}
_DEGREES = {
    "very": STRONG,
    "so": STRONG,
    "really": STRONG,
    "slightly": SLIGHT,
    "a little": SLIGHT,
    "a bit": SLIGHT,
}
_PLAIN_WORDS = {
    word: Mood(name, strength)
    for strength, own in _BY_STRENGTH.items()
    for word, name in own.items()
}
FEELING_WORDS = _PLAIN_WORDS | {
    f"{degree} {word}": mood._replace(strength=strength)
    for degree, strength in _DEGREES.items()
    for word, mood in _PLAIN_WORDS.items()
}
NAMES_OF_FEELINGS = table(
    pleased="pleasure, satisfaction, relief, amusement, admiration, pride",
    happy="joy, delight, glee, triumph, excitement",
    sad="sadness, sorrow, grief, despair, desperation, agony, misery, regret, tears, gloom",
    annoyed="annoyance, irritation, vexation, impatience",
    angry="anger, indignation, rage, fury, hatred, resentment",
    nervous="anxiety, agitation, apprehension, uneasiness, embarrassment",
    afraid="fear, consternation, alarm, dread, terror, horror, panic",
    surprised="surprise, astonishment, amazement, bewilderment, wonder",
    tired="fatigue, weariness, exhaustion",
    bored="boredom",
    scornful="scorn, contempt, disdain",
    disgusted="disgust, loathing, aversion",
)
"""As in `with a look of scorn`."""
STATES = ("feel", "become", "grow", "seem")
"""With `be`, `look` and `get`, the verbs that say how someone feels."""

SAID = 0.6  # the strength of what only the words of a speech tell
EXCLAIMED = 0.2  # and what an exclamation mark adds, to that or to what is felt already
_CUES = {
    "angry": r"get out|shut up|how dare|go away|get lost|i hate|damn|liar|you lied|leave me alone",
    "afraid": r"help(?: me)?!|look out|i(?:'m| am) (?:so )?(?:scared|afraid|frightened)|don't hurt",
    "sad": r"sorry|forgive me|i miss|alas",
    "disgusted": r"ugh|yuck|disgusting|revolting",
    "happy": r"thank you|thanks|wonderful|lovely|hooray|congratulations|i love|perfect|ha ha",
    "surprised": r"wow|good heavens|what!|oh!|\w+(?:\?!|!\?)",
    "tired": r"i(?:'m| am) (?:so )?(?:tired|exhausted|sleepy)",
}
_CUED = {name: re.compile(rf"\b(?:{words})(?!\w)") for name, words in _CUES.items()}
_DENIED = re.compile(
    r"(?:\b(?:no|not|never|hardly|far from)|(?<!don)n't|don't(?! hurt))\b[^.,;!?]*"
)
"""From a negation to the end of its clause, the words tell no feeling."""


def plainest_word(mood: Mood) -> str:
    """The adjective for a feeling that is nearest to it in strength."""
    own = [word for word, each in _PLAIN_WORDS.items() if each.feeling == mood.feeling]
    return min(own, key=lambda word: abs(_PLAIN_WORDS[word].strength - mood.strength))


def mood_in(adverbs: Iterable[str]) -> Mood | None:
    return next((FEELING_WORDS[word] for word in adverbs if word in FEELING_WORDS), None)


def mood_of_speech(words: str, felt: Mood) -> Mood | None:
    """What a line stirs in one who says it with no direction, given what it feels already."""
    words = _DENIED.sub("", words.lower().replace("\u2019", "'"))
    cued = next((name for name, cue in _CUED.items() if cue.search(words)), CALM)
    more = EXCLAIMED * ("!" in words)
    if cued != CALM and (cued == felt.feeling or felt.strength < PLAIN):
        return Mood(cued, min(max(SAID, felt.strength * (cued == felt.feeling)) + more, STRONG))
    if more and felt.strength > EXCLAIMED:
        return Mood(felt.feeling, min(felt.strength + more, STRONG))
    return None
