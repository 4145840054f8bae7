"""CML: characters that reason about what they know, and plan (Funge, Tu and Terzopoulos)."""
