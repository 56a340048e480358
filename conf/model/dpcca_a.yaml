# Deep partial CCA, given the third view as it is
defaults:
  - dpcca
  - _self_

variant: A
