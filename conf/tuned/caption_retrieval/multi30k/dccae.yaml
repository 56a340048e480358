# @package _global_
tuned_by: python run.py -m tuned=off task=caption_retrieval dataset=multi30k model=dccae model.n_components=128 'model.hidden=[512]' model.activation=tanh model.batch_size=1500 model.epochs=20,50 model.reconstruction_weight=0.003,0.03
model:
  n_components: 128
  hidden: [512]
  activation: tanh
  batch_size: 1500
  epochs: 20
  reconstruction_weight: 0.03
