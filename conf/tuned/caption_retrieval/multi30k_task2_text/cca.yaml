# @package _global_
tuned_by: python run.py -m tuned=off task=caption_retrieval dataset=multi30k_task2_text model=cca model.n_components=256 model.reg=0.001,0.1
model:
  n_components: 256
  reg: 0.001
