# @package _global_
model:
  n_landmarks: 3000
