# Task 2 without images: all 29,000 photos' descriptions, in every pairing
defaults:
  - multi30k_task2
  - _self_

images: null
pairings: 5
