"""What things are called."""

import re


def plain(name: str) -> str:
    """A name as it is compared: in one case, with single spaces."""
    return " ".join(name.casefold().replace("_", " ").split())


def noun_of(name: str) -> str:
    """What an object is, going by its name: `Banana.003` is a banana."""
    return plain(re.sub(r"[\s._-]*\d+$", "", name)) or plain(name)
