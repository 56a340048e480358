# @package _global_
tuned_by: python run.py -m tuned=off task=cldc direction=fr_en model=cl_lsi model.power=0,0.5,1,1.5
model:
  power: 1.5
