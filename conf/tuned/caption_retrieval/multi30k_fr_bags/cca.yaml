# @package _global_
tuned_by: python run.py -m tuned=off task=caption_retrieval dataset=multi30k_fr_bags model=cca model.n_components=1000 model.standardize=false model.reg=0.01,0.1,0.5,2
model:
  n_components: 1000
  standardize: false
  reg: 0.1
