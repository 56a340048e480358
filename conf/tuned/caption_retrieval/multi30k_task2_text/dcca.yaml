# @package _global_
tuned_by: python run.py -m tuned=off task=caption_retrieval dataset=multi30k_task2_text model=dcca model.n_components=128 'model.hidden=[512]' model.batch_size=1500 model.epochs=2 model.learning_rate=0.003 model.activation=relu,tanh
model:
  n_components: 128
  hidden: [512]
  batch_size: 1500
  epochs: 2
  learning_rate: 0.003
  activation: relu
