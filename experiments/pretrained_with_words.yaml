# Multi30k task 2 with a pretrained encoder beside a model of the words
title: "Multi30k task 2: a pretrained encoder beside the words (outside data, which may include these captions)"
dataset: []
fixed: [dataset]
overrides: [task=caption_retrieval]
columns:
  R@1: r1
  "English to German, R@1": en_de_r1
  "German to English, R@1": de_en_r1
rows:
  Frozen encoder: {overrides: [model=raw, dataset=multi30k_task2_encoded]}
  CorrNetPlus on words: {overrides: [model=corrnet_plus, dataset=multi30k_task2_text]}
  Both:
    overrides:
      [model=concatenation, model.first=corrnet_plus, model.second=tied_cca, dataset=multi30k_task2_text, dataset.text=both,
       dataset.encoder=sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42]
  Gain over the encoder: {less: [Both, Frozen encoder]}
notes:
  - In percent. Both is CorrNetPlus on the words of all 29,000 photos' descriptions, beside TiedCCA on the encoder's features of 2,000 photos'. Its cosine is the mean of theirs.
  - CorrNetPlus has the settings that were chosen for it alone, on validation data. TiedCCA has its defaults.
