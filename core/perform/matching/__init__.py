"""Motion matching (Clavet 2016): joins captured starts, stops and turns along a given path."""
