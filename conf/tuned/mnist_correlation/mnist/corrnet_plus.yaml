# @package _global_
tuned_by: python run.py -m tuned=off task=mnist_correlation model=corrnet_plus 'model.hidden=[512,512,512]' model.epochs=25 model.image_height=28 model.masking=0 model.batch_size=750 model.temperature=1 model.corr_weight=1,5
model:
  hidden: [512,512,512]
  epochs: 25
  image_height: 28
  masking: 0
  batch_size: 750
  temperature: 1
  corr_weight: 1
