# Two autoencoders whose units are correlated one by one
defaults:
  - split_ae
  - _self_

_target_: corrnet_lab.models.deep_cca.autoencoders.CorrAE
reconstruction_weight: 0.01
