# Klementiev's two language models with shared updates (text only)
_target_: corrnet_lab.models.words.multitask_lm.MultitaskLM
n_components: 40
hidden_size: 40
word_rate: 0.02
epochs: 2
batch_size: 1024
optimizer: auto
learning_rate: auto
compile: auto
precision: auto
device: ${device}
random_state: ${seed}
