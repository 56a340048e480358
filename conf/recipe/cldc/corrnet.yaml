# @package _global_
# Section 7.3 of the CorrNet paper. The rate and the place of the correlation are from its authors' code.
model:
  n_components: 40
  corr_weight: 4.0
  correlate: before
  epochs: 20
  batch_size: 20
  optimizer: sgd
  learning_rate: 0.1
