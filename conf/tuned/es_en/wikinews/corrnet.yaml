# @package _global_
tuned_by: python run.py -m tuned=off task=cldc direction=es_en model=corrnet model.output_bias=means model.epochs=10 model.learning_rate=0.15,0.4 model.corr_weight=4,16
model:
  output_bias: means
  epochs: 10
  learning_rate: 0.15
  corr_weight: 4
