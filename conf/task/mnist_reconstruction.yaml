# @package _global_
# Rebuild both halves from the left one
defaults:
  - override /dataset: mnist

task:
  _target_: corrnet_lab.tasks.reconstruction.Reconstruction
