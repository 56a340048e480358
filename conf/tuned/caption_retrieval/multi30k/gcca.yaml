# @package _global_
tuned_by: python run.py -m tuned=off task=caption_retrieval dataset=multi30k model=gcca model.n_components=128 model.reg=0.0001,0.01,0.1,1
model:
  n_components: 128
  reg: 0.1
