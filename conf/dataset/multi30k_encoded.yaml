# Multi30k task 1 through a pretrained multilingual sentence encoder
defaults:
  - multi30k
  - _self_

encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42
images: null
