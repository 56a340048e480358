# Deep CCA by nonlinear orthogonal iterations
defaults:
  - dcca
  - _self_

_target_: corrnet_lab.models.deep_cca.noi.NOI
batch_size: 256
memory: 0.9
