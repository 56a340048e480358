"""English and Hindi words that may be spellings of each other."""
