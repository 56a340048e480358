# @package _global_
# Find a row's partner in the other view (digits)
defaults:
  - override /dataset: digits

rank_by: val_r1
headline: [r1, r5, r10]
task:
  _target_: corrnet_lab.tasks.matching.Retrieval
