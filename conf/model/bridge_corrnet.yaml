# CorrNet for views that meet only through a pivot view
defaults:
  - corrnet
  - _self_

_target_: corrnet_lab.models.autoencoders.bridge.BridgeCorrNet
pivot: -1
