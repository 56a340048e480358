# @package _global_
tuned_by: python run.py -m tuned=off task=transliteration model=corrnet model.corr_weight=2,8,32 model.epochs=10,40
model:
  corr_weight: 32
  epochs: 10
