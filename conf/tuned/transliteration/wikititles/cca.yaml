# @package _global_
tuned_by: python run.py -m tuned=off task=transliteration model=cca model.n_components=50 model.standardize=true,false model.reg=1e-4,1e-2,1e-1
model:
  n_components: 50
  standardize: true
  reg: 0.01
