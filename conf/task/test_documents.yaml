# @package _global_
# Write cldc's test documents, for your own translation system
defaults:
  - /direction: en_de
  - override /model: raw
  - override /dataset: wikinews

rank_by: null
task:
  _target_: corrnet_lab.tasks.words.TestDocuments
