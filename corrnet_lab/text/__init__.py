"""Tokens, corpora, word alignments and word vectors."""
