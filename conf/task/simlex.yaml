# @package _global_
# Cosines of words against SimLex-999's ratings, by word class
defaults:
  - /tuned_as: word_retrieval
  - override /dataset: mulberry

rank_by: null
dataset:
  without_simlex: true
headline: ["??_all"]
task:
  _target_: corrnet_lab.tasks.similarity.SimLex
