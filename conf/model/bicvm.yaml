# Hermann and Blunsom's compositional sentence vectors (text only)
_target_: corrnet_lab.models.words.bicvm.BiCVM
n_components: 40
composition: add
margin: auto
n_noise: 10
l2: 1.0
epochs: 10
batch_size: 250
optimizer: auto
learning_rate: auto
compile: auto
precision: auto
device: ${device}
random_state: ${seed}
