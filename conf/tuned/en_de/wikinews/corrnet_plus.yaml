# @package _global_
tuned_by: python run.py -m tuned=off task=cldc direction=en_de model=corrnet_plus dataset.monolingual=true model.epochs=20 model.masking=0.5 model.learning_rate=0.01 model.temperature=0.3,0.6
model:
  epochs: 20
  masking: 0.5
  learning_rate: 0.01
  temperature: 0.6
