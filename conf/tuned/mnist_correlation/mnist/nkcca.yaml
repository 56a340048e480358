# @package _global_
tuned_by: python run.py -m tuned=off task=mnist_correlation model=nkcca model.n_components=50 model.width=0.5,1 model.reg=1e-7,1e-6,1e-5,1e-4,1e-3
model:
  width: 0.5
  reg: 1.0e-05
