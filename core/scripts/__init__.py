"""Screenplays and stage plays: reading them, breaking them down, and writing their stories."""
