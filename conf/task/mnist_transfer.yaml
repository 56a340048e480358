# @package _global_
# The transfer task on the halves of MNIST
defaults:
  - transfer
  - override /dataset: mnist
