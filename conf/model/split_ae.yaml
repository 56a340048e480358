# One encoder, for the first view, from which both are decoded
_target_: corrnet_lab.models.deep_cca.autoencoders.SplitAE
n_components: 50
hidden: [512, 512]
activation: relu
epochs: auto
batch_size: 256
weight_decay: 1.0e-5
optimizer: auto
learning_rate: auto
compile: auto
precision: auto
device: ${device}
random_state: ${seed}
