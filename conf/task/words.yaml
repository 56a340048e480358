# @package _global_
# Nearest words in both languages, and the word vectors in word2vec format
defaults:
  - /direction: en_de
  - override /dataset: wikinews

rank_by: null
task:
  _target_: corrnet_lab.tasks.words.Words
  source: ${direction.source}
  queries: []
  n_words: 8
