# @package _global_
# Train a classifier on one half and test it on the other
defaults:
  - override /dataset: mnist

rank_by: val_transfer
headline: [left_to_right, right_to_left]
task:
  _target_: corrnet_lab.tasks.transfer.Transfer
