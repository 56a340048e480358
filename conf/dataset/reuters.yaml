# Europarl v7, and your copy of Reuters RCV1 and RCV2
defaults:
  - europarl
  - _self_

_target_: corrnet_lab.data.documents.reuters.Reuters
folder: reuters
max_stories: 20000
