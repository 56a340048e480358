# @package _global_
tuned_by: python run.py -m tuned=off task=bigram_similarity dataset=dictionary model=cca model.n_components=300 model.reg=0.0001,0.01,0.1,1
model:
  n_components: 300
  reg: 0.0001
