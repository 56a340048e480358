# Bigram similarity, from word vectors that have learnt from their German translations
title: "Table 12: bigram similarity"
dataset: []
tune: 12
overrides: [task=bigram_similarity]
columns:
  AN: {metric: an, panel: Test ratings}
  VN: {metric: vn, panel: Test ratings}
  Avg.: {metric: average, panel: Test ratings}
  "AN, all ratings": {metric: all_an, panel: "All ratings, with those that tuned the models"}
  "VN, all ratings": {metric: all_vn, panel: "All ratings, with those that tuned the models"}
rows:
  Baseline (LSI): {overrides: [model=raw], paper: [45.0, 39.1, 42.1]}
  CCA: {overrides: [model=cca], paper: [46.6, 37.7, 42.2]}
  SplitAE: {overrides: [model=split_ae], paper: [47.0, 45.0, 46.0]}
  CorrAE: {overrides: [model=corr_ae], paper: [43.0, 42.0, 42.5]}
  DistAE: {overrides: [model=dist_ae], paper: [43.6, 39.4, 41.5]}
  FKCCA: {overrides: [model=fkcca], paper: [46.4, 42.9, 44.7]}
  NKCCA: {overrides: [model=nkcca], paper: [44.3, 39.5, 41.9]}
  DCCA: {overrides: [model=dcca], paper: [48.5, 42.5, 45.5]}
  DCCAE: {overrides: [model=dccae], paper: [49.1, 43.2, 46.2]}
  CorrNet: {overrides: [model=deep_corrnet, "model.hidden=[500]", model.batch_size=256], paper: [46.2, 47.4, 46.8]}
  CorrNetPlus (ours): {overrides: [model=corrnet_plus], extra: true}
notes:
  - Spearman's correlation times 100, for adjective-noun (AN) and verb-object (VN) pairs. A third of the rated pairs tunes, and the rest tests.
  - The paper's LSI vectors, word pairs and split are not public. The stand-ins are 300-dimensional spaCy vectors, which are also the baseline row, and 36,000 dictionary pairs.
  - Codes have 384 dimensions, and CCA's 300, as many as its input. CorrNet is the deep 500-384.
  - The paper prints DCCA's average as 4.5. The mean of its two values is 45.5.
