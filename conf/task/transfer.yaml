# @package _global_
# Train a classifier on one view and test it on the other (digits)
defaults:
  - override /dataset: digits

rank_by: val_transfer
headline: [left_to_right, right_to_left]
task:
  _target_: corrnet_lab.tasks.transfer.Transfer
