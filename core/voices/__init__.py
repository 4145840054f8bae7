"""Scratch voices, from whichever speech programs are installed."""
