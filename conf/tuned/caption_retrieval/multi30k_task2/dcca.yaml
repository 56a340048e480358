# @package _global_
tuned_by: python run.py -m tuned=off task=caption_retrieval dataset=multi30k_task2 model=dcca model.n_components=128 'model.hidden=[512]' model.activation=tanh model.batch_size=1500 model.epochs=5,15 model.learning_rate=0.001,0.003
model:
  n_components: 128
  hidden: [512]
  activation: tanh
  batch_size: 1500
  epochs: 15
  learning_rate: 0.003
