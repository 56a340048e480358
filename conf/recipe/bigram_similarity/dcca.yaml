# @package _global_
# A batch must have several times the 384 dimensions, or its correlations mean nothing.
model:
  batch_size: 2000
