# A downloaded multilingual sentence encoder, frozen, alone and under three models
title: "A pretrained encoder, which uses outside data"
dataset: []
tune: 12
ranked: true
fixed: [dataset]
columns:
  Documents:
    {metric: balanced_accuracy, overrides: [task=cldc, dataset=wikinews_encoded, "direction={x}"], mean_over: [en_de, de_en, en_fr, fr_en, en_es, es_en]}
  Multi30k task 1 (may have been seen): {metric: r1, overrides: [task=caption_retrieval, dataset=multi30k_encoded]}
  Multi30k task 2 (may have been seen): {metric: r1, overrides: [task=caption_retrieval, dataset=multi30k_task2_encoded]}
  Word retrieval: {metric: r1, overrides: [task=word_retrieval, dataset=mulberry_encoded]}
rows:
  Frozen encoder: {overrides: [model=raw, tuned=off]}
  With CCA: {overrides: [model=cca]}
  With CorrNetPlus: {overrides: [model=corrnet_plus]}
  With TiedCCA: {overrides: [model=tied_cca]}
notes:
  - The encoder is paraphrase-multilingual-MiniLM-L12-v2. It learnt from far more text than any leaderboard row reads, so this table is apart from the leaderboard.
  - Its model card names no training data. Its English teacher may have learnt from Flickr30k's captions, which are Multi30k's English side, test photos included.
  - Balanced accuracy over six directions, and R@1 over both, in percent. The encoder reads a text's first 128 tokens.
  - Each fit is a linear map to 384 dimensions. It learns from at most 2,000 sentence pairs, photos or words. For documents, its settings are chosen on the source language's labels alone.
