# @package _global_
tuned_by: python run.py -m tuned=off task=transliteration model=mae model.learning_rate=0.001,0.003,0.01 model.epochs=10,40
model:
  learning_rate: 0.003
  epochs: 10
