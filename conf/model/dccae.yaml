# Deep CCA with a decoder for each view
defaults:
  - dcca
  - _self_

_target_: corrnet_lab.models.deep_cca.autoencoders.DCCAE
reconstruction_weight: 0.01
