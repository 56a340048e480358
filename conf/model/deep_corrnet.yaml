# CorrNet with further layers, stacked one at a time
defaults:
  - corrnet
  - _self_

_target_: corrnet_lab.models.autoencoders.deep_corrnet.DeepCorrNet
hidden: [500]
