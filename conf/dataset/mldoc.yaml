# Europarl v7, and your copy of MLDoc
defaults:
  - europarl
  - _self_

_target_: corrnet_lab.data.documents.reuters_splits.MLDoc
folder: mldoc
