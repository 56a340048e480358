# @package _global_
# Tell which English and Hindi words are spellings of each other
defaults:
  - override /dataset: wikititles

rank_by: val_mean_f1
headline: [f1, look_alike_f1]
task:
  _target_: corrnet_lab.tasks.transliteration.Transliteration
