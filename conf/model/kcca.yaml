# Exact kernel CCA, for up to 10,000 rows
_target_: corrnet_lab.models.kernel.kcca.KCCA
n_components: auto
reg: 1.0e-4
gamma: auto
width: 1.0
weighting: auto
