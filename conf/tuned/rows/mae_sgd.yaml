# @package _global_
tuned_by: python run.py -m tuned=off task=mnist_transfer model=mae model.optimizer=sgd model.learning_rate=0.01,0.1,1
model:
  learning_rate: 1.0
