# @package _global_
tuned_by: python run.py -m tuned=off task=mnist_transfer model=corrnet_plus model.epochs=60 model.temperature=0.2 model.walk=2,4
model:
  epochs: 60
  temperature: 0.2
  walk: 4
