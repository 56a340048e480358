# Probabilistic partial CCA
defaults:
  - cca
  - _self_

_target_: corrnet_lab.models.linear.pcca.PPCCA
