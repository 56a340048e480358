# Correlational neural network
_target_: corrnet_lab.models.autoencoders.corrnet.CorrNet
n_components: 50
corr_weight: 2.0
terms: [L1, L2, L3, L4]
correlate: after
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
