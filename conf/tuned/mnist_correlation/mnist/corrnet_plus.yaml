# @package _global_
tuned_by: python run.py -m tuned=off task=mnist_correlation model=corrnet_plus model.epochs=50 model.batch_size=750 model.temperature=1 model.corr_weight=1 model.unit_length=false model.masking=0.05,0.2
model:
  epochs: 50
  batch_size: 750
  temperature: 1
  corr_weight: 1
  unit_length: false
  masking: 0.05
