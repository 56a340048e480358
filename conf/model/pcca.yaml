# Partial CCA: CCA given a third view
defaults:
  - cca
  - _self_

_target_: corrnet_lab.models.linear.pcca.PCCA
