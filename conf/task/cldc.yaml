# @package _global_
# Train a document classifier in one language and test it in the other
defaults:
  - /direction: en_de
  - override /dataset: wikinews

rank_by: val_balanced_accuracy
headline: [accuracy, balanced_accuracy]
task:
  _target_: corrnet_lab.tasks.cldc.CLDC
  source: ${direction.source}
  n_train: 1000
  n_splits: 10
  priors: [natural, balanced]
  curve: []
  unit_length: auto
  classifier: perceptron
