"""The Story panel, and how things are described."""
