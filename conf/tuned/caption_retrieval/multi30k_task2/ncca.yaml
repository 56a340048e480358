# @package _global_
tuned_by: python run.py -m tuned=off task=caption_retrieval dataset=multi30k_task2 model=ncca model.n_components=128 model.n_neighbors=20,50 model.variance=0.8,0.95
model:
  n_components: 128
  n_neighbors: 50
  variance: 0.95
