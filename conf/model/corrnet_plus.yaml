# Ours: contrastive encoders, for any number of views
_target_: corrnet_lab.models.contrastive.corrnet_plus.CorrNetPlus
n_components: 50
hidden: [512, 512]
epochs: auto
batch_size: 500
temperature: 0.15
masking: 0.1
walk: 0
corr_weight: 0.0
unit_length: true
weighting: auto
optimizer: auto
learning_rate: auto
compile: auto
precision: auto
device: ${device}
random_state: ${seed}
