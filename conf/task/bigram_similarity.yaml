# @package _global_
# Cosines of two-word phrases against people's ratings
defaults:
  - override /dataset: dictionary

rank_by: val_average
headline: [an, vn, average]
task:
  _target_: corrnet_lab.tasks.similarity.BigramSimilarity
