# Nonparametric CCA, from nearest neighbours
_target_: corrnet_lab.models.kernel.ncca.NCCA
n_components: auto
n_neighbors: 20
bandwidth: 0.5
variance: 0.8
weighting: auto
