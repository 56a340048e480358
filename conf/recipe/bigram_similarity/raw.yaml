# @package _global_
# The baseline is the vectors as they are stored.
dataset:
  unit_length: false
