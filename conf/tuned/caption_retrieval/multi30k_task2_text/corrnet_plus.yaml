# @package _global_
tuned_by: python run.py -m tuned=off task=caption_retrieval dataset=multi30k_task2_text model=corrnet_plus model.n_components=256 'model.hidden=[256,1024]' model.epochs=2 model.batch_size=1000 model.temperature=0.055 model.weight_decay=1 model.learning_rate=0.002,0.0013
model:
  n_components: 256
  hidden: [256,1024]
  epochs: 2
  batch_size: 1000
  temperature: 0.055
  weight_decay: 1
  learning_rate: 0.0013
