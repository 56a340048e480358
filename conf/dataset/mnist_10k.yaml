# Halves of MNIST; the first 10,000 training images
defaults:
  - mnist
  - _self_

n_train: 10000
