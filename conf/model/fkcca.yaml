# Kernel CCA on random Fourier features
defaults:
  - kcca
  - _self_

_target_: corrnet_lab.models.kernel.fkcca.FKCCA
n_features: 2000
random_state: ${seed}
