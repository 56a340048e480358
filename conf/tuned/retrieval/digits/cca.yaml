# @package _global_
tuned_by: python run.py -m tuned=off task=retrieval model=cca model.n_components=10,20,30 model.reg=0.0001,0.01,0.1 model.standardize=false
model:
  n_components: 20
  reg: 0.01
  standardize: false
