"""The ways between floors and shores that cannot be walked: decks, ladders and escalators."""
