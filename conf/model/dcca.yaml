# Deep CCA
_target_: corrnet_lab.models.deep_cca.dcca.DCCA
n_components: 50
hidden: [512, 512]
activation: relu
epochs: auto
batch_size: 750
reg: 1.0e-4
weighting: auto
weight_decay: 1.0e-5
optimizer: auto
learning_rate: auto
compile: auto
precision: auto
device: ${device}
random_state: ${seed}
