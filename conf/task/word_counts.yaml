# @package _global_
# Count the entries of each word class
defaults:
  - override /model: raw
  - override /dataset: mulberry

rank_by: null
task:
  _target_: corrnet_lab.tasks.retrieval.WordCounts
