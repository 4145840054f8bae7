"""A guess at whether a character is a he or a she, from common first names and nouns."""

from .nouns import words_of

_SHE = """
woman girl lady waitress actress mother mum mom sister daughter wife aunt grandmother queen
princess bride mermaid mrs ms miss madam alice amy ana ann anna anne aisha barbara beth carol carmen
chloe claire clara diana elena elizabeth ella ellen emily emma eva eve fatima grace hannah helen
ingrid isabel jane jenny jessica jill julia juliet karen kate laura leila lily linda lisa lucy
margaret maria marie mary maya mei mia molly nina nora olga olivia priya rachel rosa rose ruth sally
sara sarah sofia sophie sue susan yuki zoe"""
_HE = """man boy gentleman waiter father dad brother son husband uncle grandfather king prince groom
merman mr sir adam ahmed alan andrew ben bill bob bruno carlos charles dan daniel david ed edward
eric frank fred george hans harry henry hugo ian ivan jack jake james jim joe john jose juan kevin
leo liam luis luke marco mark martin matt max michael mike nick noah oliver omar oscar paul pedro
pete peter raj richard robert romeo simon steve ted thomas tim tom tony victor will william"""
_PRONOUNS = dict.fromkeys(_SHE.split(), "she") | dict.fromkeys(_HE.split(), "he")


def guess_pronoun(*names: str) -> str:
    """Empty where nothing tells."""
    words = (word for name in names for word in words_of(name))
    return next((_PRONOUNS[word] for word in words if word in _PRONOUNS), "")
