# Europarl v7, and your copy of Klementiev's English and German folders
defaults:
  - europarl
  - _self_

_target_: corrnet_lab.data.documents.reuters_splits.KlementievFolders
folder: rcv-from-binod
