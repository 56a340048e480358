# @package _global_
tuned_by: python run.py -m tuned=off task=transliteration model=corrnet_plus model.epochs=15 model.temperature=0.1,0.2 model.masking=0.1,0.2
model:
  epochs: 15
  temperature: 0.1
  masking: 0.1
