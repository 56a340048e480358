# Deep CCA with a stochastic decorrelation loss
defaults:
  - dcca
  - _self_

_target_: corrnet_lab.models.deep_cca.sdl.SDL
batch_size: 256
decorrelation_weight: 0.1
memory: 0.9
