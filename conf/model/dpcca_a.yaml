# Deep partial CCA, given the third view as it is
defaults:
  - noi
  - _self_

_target_: corrnet_lab.models.deep_cca.dpcca.DPCCA
variant: A
