# @package _global_
tuned_by: python run.py -m tuned=off task=caption_retrieval dataset=multi30k_task2 model=bridge_corrnet model.n_components=128 model.activation=identity model.batch_size=256 model.learning_rate=0.001 model.epochs=8 model.pivot=0,-1 model.corr_weight=0.5,5
model:
  n_components: 128
  activation: identity
  batch_size: 256
  learning_rate: 0.001
  epochs: 8
  pivot: 0
  corr_weight: 0.5
