# Halves of MNIST; the first 10,000 training images
_target_: corrnet_lab.data.mnist.MNIST
n_train: 10000
