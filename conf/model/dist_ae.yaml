# Two autoencoders whose codes are drawn together
defaults:
  - split_ae
  - _self_

_target_: corrnet_lab.models.deep_cca.autoencoders.DistAE
reconstruction_weight: 0.01
