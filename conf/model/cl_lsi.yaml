# Cross-language latent semantic indexing (text only)
_target_: corrnet_lab.models.words.cl_lsi.CLLSI
n_components: 40
power: 0.0
