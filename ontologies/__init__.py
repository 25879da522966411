"""The shipped topics: NAME.owl is the vocabulary, NAME.toml the sources, keywords and weights."""
