"""The sixty verbs that plays use most can each be acted in the Café sample."""

from story_staging import cafe_set, check, thing

SENTENCES = """
    looks at Tom; goes to Tom; takes the book; sits down; puts the book on the counter;
    turns the key; holds Tom's hand; stands up; walks to Tom; opens the cupboard; smiles;
    comes to Tom; laughs; gets the book; leaves the café; rises; throws the book to Tom;
    shakes the teapot; moves to the sofa; pulls the sofa; closes her eyes; runs to Tom; watches Tom;
    eats a banana; picks up the book; plays with the book; reaches for the teapot;
    drinks from the red cup; stops; grasps Tom's arm; follows Tom; points at Tom; nods;
    grabs the book; kisses Tom; gives Tom the book; reads the book; enters the kitchen;
    returns to the sofa; works at the counter; fixes the counter; carries the book to Tom;
    pours the teapot into the red cup; draws on the letter; sneezes; steps back; lies down;
    hands Tom the book; leans against the counter; tidies the counter;
    hangs the poster on the noticeboard; raises the red cup; washes her hands; drops the book;
    pushes Tom; dresses; falls; catches Tom; shuts the front door; passes the window
"""


def test_none_is_refused(scene):
    cafe_set(scene)
    thing("Key", (0, 0))
    sentences = [f"Mia {words.strip()}." for words in SENTENCES.split(";")]
    assert len(sentences) == 60
    assert {sentence: said for sentence in sentences if (said := check(sentence))} == {}
