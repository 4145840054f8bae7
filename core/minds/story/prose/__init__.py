"""Reads English that was not written for Offbook, by rewording it as the phrase book would."""
