# @package _global_
tuned_by: python run.py -m tuned=off task=transliteration model=nkcca model.n_components=50 model.n_landmarks=3000 model.width=1,3 model.reg=1e-7,1e-6,1e-5
model:
  n_components: 50
  n_landmarks: 3000
  width: 3
  reg: 1.0e-06
