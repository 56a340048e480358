# Deep partial CCA, given a network of the third view
defaults:
  - dpcca
