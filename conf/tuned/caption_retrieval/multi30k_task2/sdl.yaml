# @package _global_
tuned_by: python run.py -m tuned=off task=caption_retrieval dataset=multi30k_task2 model=sdl model.n_components=128 'model.hidden=[512]' model.activation=tanh model.epochs=3,8 model.decorrelation_weight=0.01,0.1
model:
  n_components: 128
  hidden: [512]
  activation: tanh
  epochs: 3
  decorrelation_weight: 0.1
