# @package _global_
tuned_by: python run.py -m tuned=off task=bigram_similarity model=corrnet_plus model.n_components=384 'model.hidden=[512]' model.epochs=3 model.compile=false model.masking=0 model.temperature=0.03,0.07 model.learning_rate=0.001,0.003 model.corr_weight=0,0.01
model:
  n_components: 384
  hidden: [512]
  epochs: 3
  compile: false
  masking: 0
  temperature: 0.03
  learning_rate: 0.003
  corr_weight: 0.0
