# @package _global_
defaults:
  - /recipe/bigram_similarity/dcca
