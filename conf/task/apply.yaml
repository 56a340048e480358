# @package _global_
# Embed new rows with the saved model at checkpoint=PATH
defaults:
  - override /dataset: files

checkpoint: null
rank_by: null
task:
  _target_: corrnet_lab.tasks.own.apply.Apply
  reconstruct: true
  allow_unfamiliar: false
