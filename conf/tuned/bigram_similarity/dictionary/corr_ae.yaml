# @package _global_
tuned_by: python run.py -m tuned=off task=bigram_similarity dataset=dictionary model=corr_ae model.n_components=384 'model.hidden=[512]' model.epochs=6 model.reconstruction_weight=0.001,0.1,1,10
model:
  n_components: 384
  hidden: [512]
  epochs: 6
  reconstruction_weight: 10.0
