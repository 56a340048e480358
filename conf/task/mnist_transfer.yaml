# @package _global_
# Train a classifier on one half and test it on the other
defaults:
  - override /dataset: mnist

task:
  _target_: corrnet_lab.tasks.transfer.Transfer
