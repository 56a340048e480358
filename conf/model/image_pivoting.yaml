# GRUs that rank sentences against their images (captions only)
_target_: corrnet_lab.models.words.image_pivoting.ImagePivoting
n_components: 1024
word_size: 300
parallel: true
similarity: cosine
margin: auto
epochs: 15
batch_size: 64
optimizer: auto
learning_rate: auto
compile: auto
precision: auto
device: ${device}
random_state: ${seed}
