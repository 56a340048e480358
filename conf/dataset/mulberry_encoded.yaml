# Mulberry's labels through a pretrained multilingual sentence encoder
defaults:
  - mulberry
  - _self_

encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42
