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
  FKCCA: {overrides: [model=fkcca], paper: [5.9]}
  NKCCA: {overrides: [model=nkcca], paper: [5.2]}
  NCCA: {overrides: [model=ncca], paper: [4.7]}
  DCCA: {overrides: [model=dcca], paper: [2.9]}
  DCCAE: {overrides: [model=dccae]}
  SplitAE: {overrides: [model=split_ae]}
  CorrAE: {overrides: [model=corr_ae]}
  DistAE: {overrides: [model=dist_ae]}
  CorrNet: {overrides: [model=corrnet]}
  InfoNCE: {overrides: [model=infonce]}
  CorrNetPlus: {overrides: [model=corrnet_plus], extra: true}
notes:
  - In percent, from the first view's embeddings, with 50,000 training pairs. The published errors are from Michaeli, Wang and Livescu (2016), who do not say how many labels their SVM had at this size. Ours has all.
  - Settings are chosen for the SVM's error, with 10, 20 or 30 dimensions. FKCCA and NKCCA have rank 5,000, as published.
  - The networks train for at most 20 epochs. CorrNet's encoder is a single layer, and the others have two hidden layers of 512 units. The published DCCA has three of 1,500.
