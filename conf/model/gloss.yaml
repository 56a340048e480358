# Word-by-word translation by IBM Model 1 (text only)
_target_: corrnet_lab.models.words.gloss.WordGloss
n_rounds: 5
min_count: 3
