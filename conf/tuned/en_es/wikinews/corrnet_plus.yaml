# @package _global_
tuned_by: python run.py -m tuned=off task=cldc direction=en_es model=corrnet_plus dataset.monolingual=true model.epochs=15 model.masking=0.5 model.learning_rate=0.01 model.temperature=0.6 model.weight_decay=0.5,1
model:
  epochs: 15
  masking: 0.5
  learning_rate: 0.01
  temperature: 0.6
  weight_decay: 1.0
