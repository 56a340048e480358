# Classifying and clustering noisy MNIST from one view, against its published errors
title: "Noisy MNIST: classification and clustering"
dataset: NoisyMNIST
tune: 12
fixed: [dataset]
overrides: [task=classification]
tolerance: 0.5
columns:
  SVM error: svm_error
  Clustering accuracy: clustering_accuracy
rows:
  CCA: {overrides: [model=cca]}
  NCCA: {overrides: [model=ncca], paper: [4.7]}
  DCCA: {overrides: [model=dcca], paper: [2.9]}
notes:
  - In percent, from the first view's codes, with 50,000 training pairs. The published errors are from Michaeli, Wang and Livescu (2016), who do not say how many labels their SVM had at this size. Ours has all.
  - Settings are chosen for the SVM's error, with 10, 20 or 30 dimensions. The kernel models have rank 5,000, as published. The networks are fully connected, with two layers of 512 units where the paper has three of 1,500.
