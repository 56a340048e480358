# Ours: contrastive encoders, for any number of views
_target_: corrnet_lab.models.contrastive.corrnet_plus.CorrNetPlus
n_components: 50
hidden: [512, 512]
epochs: auto
batch_size: auto
temperature: 0.15
masking: 0.1
walk: 0
corr_weight: 0.0
weight_decay: 0.3
stems: true
bag_size: false
image_height: null
weighting: auto
optimizer: auto
learning_rate: auto
compile: auto
precision: auto
device: ${device}
random_state: ${seed}
