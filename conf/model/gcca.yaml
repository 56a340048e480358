# Generalised CCA, for any number of views
defaults:
  - cca
  - _self_

_target_: corrnet_lab.models.linear.gcca.GCCA
