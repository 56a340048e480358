# @package _global_
tuned_by: python run.py -m tuned=off task=mnist_transfer model=corrnet 'model.terms=[L1,L2,L3]' model.optimizer=sgd model.learning_rate=0.01,0.1,1
model:
  learning_rate: 0.1
