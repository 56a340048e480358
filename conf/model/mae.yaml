# Multimodal autoencoder: CorrNet's errors, one per update, and no correlation term
_target_: corrnet_lab.models.autoencoders.mae.MAE
n_components: 50
loss: auto
standardize: auto
tied: auto
activation: sigmoid
output_bias: zeros
epochs: auto
batch_size: 100
optimizer: auto
learning_rate: auto
compile: auto
precision: auto
device: ${device}
random_state: ${seed}
