# Europarl v7 with no documents, for task=words
defaults:
  - wikinews
  - _self_

_target_: corrnet_lab.data.documents.europarl.Europarl
max_words: 40000
