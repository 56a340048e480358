# Regularised linear CCA
_target_: corrnet_lab.models.linear.cca.CCA
n_components: auto
reg: 1.0e-4
standardize: true
weighting: auto
