# @package _global_
# As in Table 8.
model:
  epochs: 4
