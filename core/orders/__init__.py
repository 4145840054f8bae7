"""Orders, which every mind gives, and how characters carry them out."""
