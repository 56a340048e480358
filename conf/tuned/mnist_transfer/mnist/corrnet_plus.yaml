# @package _global_
tuned_by: python run.py -m tuned=off task=mnist_transfer model=corrnet_plus 'model.hidden=[512,512,512]' model.epochs=20 model.image_height=28 model.masking=0 model.temperature=0.2 model.walk=2,4
model:
  hidden: [512,512,512]
  epochs: 20
  image_height: 28
  masking: 0
  temperature: 0.2
  walk: 2
