# @package _global_
# Find a row's partner in the other view (digits)
defaults:
  - override /dataset: digits

rank_by: val_r1
task:
  _target_: corrnet_lab.tasks.matching.Retrieval
