# @package _global_
tuned_by: python run.py -m tuned=off task=bigram_similarity dataset=dictionary model=deep_corrnet model.n_components=384 'model.hidden=[500]' model.batch_size=256 model.learning_rate=0.001 model.epochs=4 model.corr_weight=0.03,0.1,0.3,1
model:
  n_components: 384
  hidden: [500]
  batch_size: 256
  learning_rate: 0.001
  epochs: 4
  corr_weight: 0.3
