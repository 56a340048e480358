# @package _global_
tuned_by: python run.py -m tuned=off task=bigram_similarity dataset=dictionary model=dccae model.n_components=384 'model.hidden=[512]' model.batch_size=2000 model.epochs=4 model.reconstruction_weight=0.001,0.01,1,10
model:
  n_components: 384
  hidden: [512]
  batch_size: 2000
  epochs: 4
  reconstruction_weight: 0.01
