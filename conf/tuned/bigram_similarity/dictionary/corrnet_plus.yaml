# @package _global_
tuned_by: python run.py -m tuned=off task=bigram_similarity model=corrnet_plus model.n_components=384 'model.hidden=[512]' model.epochs=3 model.compile=false model.temperature=0.03,0.05 model.masking=0
model:
  n_components: 384
  hidden: [512]
  epochs: 3
  compile: false
  temperature: 0.03
  masking: 0
