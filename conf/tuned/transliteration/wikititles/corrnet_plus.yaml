# @package _global_
tuned_by: python run.py -m tuned=off task=transliteration model=corrnet_plus 'model.hidden=[50,512]' model.epochs=60 model.weight_decay=1 model.batch_size=1000 model.learning_rate=0.005 model.bag_size=true model.temperature=0.08,0.1,0.13 model.masking=0.1,0.2
model:
  hidden: [50,512]
  epochs: 60
  weight_decay: 1
  batch_size: 1000
  learning_rate: 0.005
  bag_size: true
  temperature: 0.08
  masking: 0.1
