"""Battles: sides, pairing off, exchanges of blows, and how it all ends."""
