# @package _global_
# Train a classifier on one view and test it on the other (digits)
defaults:
  - override /dataset: digits

task:
  _target_: corrnet_lab.tasks.transfer.Transfer
