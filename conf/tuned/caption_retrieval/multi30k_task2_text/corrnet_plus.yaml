# @package _global_
tuned_by: python run.py -m tuned=off task=caption_retrieval dataset=multi30k_task2_text model=corrnet_plus model.n_components=256 'model.hidden=[256]' model.epochs=1 model.batch_size=1000 model.temperature=0.05 model.masking=0.1 model.learning_rate=0.003,0.01
model:
  n_components: 256
  hidden: [256]
  epochs: 1
  batch_size: 1000
  temperature: 0.05
  masking: 0.1
  learning_rate: 0.003
