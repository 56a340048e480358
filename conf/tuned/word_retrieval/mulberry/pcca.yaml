# @package _global_
tuned_by: python run.py -m tuned=off task=word_retrieval dataset=mulberry model=pcca model.n_components=128 model.reg=0.01,0.1,1,10
model:
  n_components: 128
  reg: 1.0
