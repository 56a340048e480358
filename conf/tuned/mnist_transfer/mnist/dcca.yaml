# @package _global_
tuned_by: python run.py -m tuned=off task=mnist_transfer model=dcca model.learning_rate=0.001,0.003,0.01
model:
  learning_rate: 0.01
