# Halves of MNIST; 50,000 training images
_target_: corrnet_lab.data.mnist.MNIST
n_train: 50000
