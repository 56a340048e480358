# @package _global_
tuned_by: python run.py -m tuned=off task=word_retrieval model=corrnet_plus model.n_components=128 'model.hidden=[]' model.temperature=0.07 model.epochs=20,100 model.masking=0.1,0.3
model:
  n_components: 128
  hidden: []
  temperature: 0.07
  epochs: 100
  masking: 0.3
