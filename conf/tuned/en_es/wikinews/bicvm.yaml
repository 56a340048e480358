# @package _global_
tuned_by: python run.py -m tuned=off task=cldc direction=en_es model=bicvm model.epochs=20 model.batch_size=100 model.learning_rate=0.3 model.margin=2000,10000 model.l2=300,1000
model:
  epochs: 20
  batch_size: 100
  learning_rate: 0.3
  margin: 10000
  l2: 300
