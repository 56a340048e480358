# @package _global_
tuned_by: python run.py -m tuned=off task=mnist_transfer dataset=mnist_10k model=deep_corrnet 'model.hidden=[500,300]' model.epochs=10 model.learning_rate=0.001,0.003,0.01
model:
  learning_rate: 0.01
