# @package _global_
tuned_by: python run.py -m tuned=off task=bigram_similarity dataset=dictionary model=split_ae model.n_components=384 'model.hidden=[512]' model.epochs=2,6 model.learning_rate=0.0003,0.001
model:
  n_components: 384
  hidden: [512]
  epochs: 6
  learning_rate: 0.0003
