# Task 2 through the same encoder
defaults:
  - multi30k_encoded
  - _self_

task: 2
