# @package _global_
tuned_by: python run.py -m tuned=off task=retrieval model=corrnet model.n_components=20,50 model.corr_weight=0.02,0.2,2 model.epochs=100,300
model:
  n_components: 50
  corr_weight: 0.02
  epochs: 300
