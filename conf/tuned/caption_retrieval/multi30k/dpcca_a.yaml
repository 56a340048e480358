# @package _global_
tuned_by: python run.py -m tuned=off task=caption_retrieval dataset=multi30k model=dpcca_a model.n_components=128 'model.hidden=[512]' model.activation=tanh model.epochs=8,24 model.learning_rate=0.0003,0.001
model:
  n_components: 128
  hidden: [512]
  activation: tanh
  epochs: 24
  learning_rate: 0.0003
