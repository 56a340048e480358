# @package _global_
# Find a word's translation
defaults:
  - override /dataset: mulberry

rank_by: val_r1
headline: ["??_??_r1"]
task:
  _target_: corrnet_lab.tasks.retrieval.WordRetrieval
