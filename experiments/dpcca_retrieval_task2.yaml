# The same retrieval with descriptions that were written independently
title: "DPCCA: description retrieval on Multi30k task 2"
dataset: []
tune: 12
overrides: [task=caption_retrieval, dataset=multi30k_task2]
columns:
  English to German: {metric: en_de_bleu, panel: BLEU+1}
  German to English: {metric: de_en_bleu, panel: BLEU+1}
  "English to German, R@1": {metric: en_de_r1, panel: R@1}
  "German to English, R@1": {metric: de_en_r1, panel: R@1}
  "English to German, R@5": {metric: en_de_r5, panel: R@5 and R@10}
  "German to English, R@5": {metric: de_en_r5, panel: R@5 and R@10}
  "English to German, R@10": {metric: en_de_r10, panel: R@5 and R@10}
  "German to English, R@10": {metric: de_en_r10, panel: R@5 and R@10}
rows:
  DPCCA Variant A: {overrides: [model=dpcca_a]}
  DPCCA Variant B: {overrides: [model=dpcca_b]}
  DPCCA Variant B + DCCA NOI (Concatenation): {overrides: [model=concatenation]}
  DCCA NOI: {overrides: [model=noi]}
  IMG PIVOTING: {overrides: [model=image_pivoting, model.n_components=256, model.epochs=4, tuned=off]}
  BCN: {overrides: [model=bridge_corrnet]}
  PCCA: {overrides: [model=pcca]}
  CCA: {overrides: [model=cca]}
  GCCA: {overrides: [model=gcca]}
  DCCA SDL: {overrides: [model=sdl]}
  DCCA: {overrides: [model=dcca]}
  DCCAE: {overrides: [model=dccae]}
  NCCA: {overrides: [model=ncca]}
  PPCCA: {overrides: [model=ppcca]}
notes:
  - In percent. The n-th description of each of the 1,000 test photos queries the n-th ones of the other language, and the five rounds are averaged. The paper has no such table.
  - spaCy's vectors and a ResNet-50 stand in for the paper's word vectors and image features.
  - Every CCA-type row weights its components as validation data chooses. For NOI, SDL and DPCCA that can add a linear CCA, which their papers lack. BCN's pivot is chosen there too.
  - Image Pivoting has 256 units in place of 1,024, trains for 4 epochs, and is not tuned. The other rows have 128 dimensions, and the concatenation twice that.
