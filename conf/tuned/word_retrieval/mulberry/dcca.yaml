# @package _global_
tuned_by: python run.py -m tuned=off task=word_retrieval dataset=mulberry model=dcca model.n_components=128 'model.hidden=[512]' model.activation=tanh model.batch_size=750 model.epochs=20,80 model.learning_rate=0.001,0.003
model:
  n_components: 128
  hidden: [512]
  activation: tanh
  batch_size: 750
  epochs: 20
  learning_rate: 0.003
