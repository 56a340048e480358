# @package _global_
tuned_by: python run.py -m tuned=off task=bigram_similarity dataset=dictionary model=nkcca model.n_components=384 model.n_landmarks=2000 model.width=1,3 model.reg=0.0001,0.01
model:
  n_components: 384
  n_landmarks: 2000
  width: 3
  reg: 0.0001
