# @package _global_
tuned_by: python run.py -m tuned=off task=transfer +tuned_as=held_back model=corrnet model.n_components=20,50 model.corr_weight=0.02,0.2,2 model.epochs=100,300
model:
  n_components: 20
  corr_weight: 0.2
  epochs: 300
