# @package _global_
# Rebuild both halves from the left one
defaults:
  - override /dataset: mnist

rank_by: val_cross_norm
headline: [self_norm, cross_norm]
task:
  _target_: corrnet_lab.tasks.reconstruction.Reconstruction
  examples: false
