# @package _global_
tuned_by: python run.py -m tuned=off task=bigram_similarity dataset=dictionary model=dcca model.n_components=384 'model.hidden=[512]' model.batch_size=2000 model.epochs=4,10 model.learning_rate=0.001,0.003
model:
  n_components: 384
  hidden: [512]
  batch_size: 2000
  epochs: 4
  learning_rate: 0.001
