# @package _global_
tuned_by: python run.py -m tuned=off task=mnist_transfer dataset=mnist_10k model=cca model.n_components=50 model.standardize=true,false model.reg=1e-4,1e-3,1e-2,1e-1,1
model:
  standardize: true
  reg: 0.1
