"""A guess at whether a character is a he or a she, from titles, nouns and common first names."""

from .nouns import Nouns, words_of

_HER_TITLES = """mrs ms miss madam madame mme mlle mademoiselle lady dame aunt auntie grandma granny
mother sister queen princess duchess countess baroness marchioness empress senora senorita signora
frau fraulein mistress"""
_HIS_TITLES = """mr mister sir lord master monsieur uncle grandpa father brother king prince duke
count earl baron marquis emperor senor signor herr"""
_ANYONES_TITLES = """dr doctor prof professor rev reverend canon captain capt colonel major general
lieutenant sergeant sgt officer inspector detective judge senator hon"""
TITLES = frozenset(f"{_HER_TITLES} {_HIS_TITLES} {_ANYONES_TITLES}".split())
"""What may stand before a name, without its full stop."""

_SHE = """
girl mum mom mama daughter mermaid female schoolgirl businesswoman stewardess barmaid abigail ada
adelaide agatha agnes aisha alice allison amanda amelia amy ana angela ann anna anne annie barbara
beatrice bella bertha beth betty brenda bridget carmen carol caroline catherine cecilia charlotte
chloe christine claire clara constance cynthia daisy deborah diana diane donna dora doris dorothy
edith edna eleanor elena eliza elizabeth ella ellen elsie emily emma esther ethel eva eve evelyn
fanny fatima florence frances gertrude gloria grace hannah harriet hazel heather helen helena
henrietta hilda holly ida ingrid irene irina iris isabel isabella jane janet jennifer jenny jessica
jill joan josephine joyce judith judy julia julie juliet karen kate katherine kathy katie kitty
laura leila lena lillian lily linda lisa lizzie louisa louise lucy lydia mabel madeleine madeline
maggie margaret maria marie marion martha mary masha matilda maud maya megan mei melissa mia
michelle mildred millie minnie miranda molly monica nancy natalie natasha nell nellie nicole nina
nora olga olivia ophelia pamela patricia paula pearl peggy penny phoebe polly priya rachel rebecca
rita rosa rose ruby ruth sally samantha sandra sara sarah sharon sofia sonia sonya sophia sophie
stella sue susan sylvia teresa tina ursula valerie vera victoria viola violet virginia vivian wendy
yuki zoe"""
_HE = """
boy dad papa son merman male guy fellow lad schoolboy businessman barman aaron abraham adam ahmed
alan albert alexander alfred andrew andy anthony anton archie arnold arthur barry ben benjamin
bernard bert bill billy bob bobby boris brian bruce bruno carl carlos cecil charles charlie
christopher colin dan daniel danny dave david dennis dick donald douglas ed eddie edgar edmund
edward eric ernest ethan eugene felix francis frank fred freddy frederick gary geoffrey george
gerald gordon greg gregory hans harold harry hector henry herbert horace howard hugh hugo ian isaac
ivan jack jacob jake james jason jeff jerry jim jimmy joe john johnny jonathan jose joseph josh juan
karl keith ken kevin larry lawrence leo leonard lewis liam louis luis luke marco marcus mark martin
matt matthew max michael mike nathan ned neil nicholas nick noah norman oliver omar oscar otto
patrick paul pedro percy pete peter phil philip pierre raj ralph ray raymond reginald richard rick
robert roger romeo ronald roy rupert ryan samuel scott sean sebastian silas simon stanley stephen
steve steven ted theodore thomas tim toby tom tommy tony victor vincent walter will william"""
_PRONOUNS = dict.fromkeys(f"{_HER_TITLES} {_SHE}".split(), "she")
_PRONOUNS |= dict.fromkeys(f"{_HIS_TITLES} {_HE}".split(), "he")
_OF_KINDS = {"woman": "she", "man": "he"}
_NOUNS = Nouns()


def guess_pronoun(*names: str) -> str:
    """Empty where nothing tells. In `Tom's Wife`, it is not Tom who is meant."""
    own = (name.replace("\u2019", "'").rpartition("'s ")[2] for name in names)
    guesses = (_pronoun_of(word) for name in own for word in words_of(name))
    return next(filter(None, guesses), "")


def _pronoun_of(word: str) -> str:
    by_kind = (_OF_KINDS[kind] for kind in _NOUNS.kinds_of(word) if kind in _OF_KINDS)
    return _PRONOUNS.get(word) or next(by_kind, "")
