# Kernel CCA on random landmarks (Nystrom)
defaults:
  - kcca
  - _self_

_target_: corrnet_lab.models.kernel.nkcca.NKCCA
n_landmarks: 1000
random_state: ${seed}
