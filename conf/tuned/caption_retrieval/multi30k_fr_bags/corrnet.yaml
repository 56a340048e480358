# @package _global_
tuned_by: python run.py -m tuned=off task=caption_retrieval dataset=multi30k_fr_bags model=corrnet model.n_components=200 model.epochs=10 model.optimizer=adam model.learning_rate=0.003 model.corr_weight=0.2,2 model.correlate=before,after
model:
  n_components: 200
  epochs: 10
  optimizer: adam
  learning_rate: 0.003
  corr_weight: 2.0
  correlate: before
