# Two of the six views of mfeat
defaults:
  - mfeat
  - _self_

features: [fac, zer]
