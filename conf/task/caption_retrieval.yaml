# @package _global_
# Find a description's partner in the other language
defaults:
  - override /dataset: multi30k

rank_by: val_r1
headline: ["??_??_r1", "??_??_bleu"]
task:
  _target_: corrnet_lab.tasks.retrieval.CaptionRetrieval
