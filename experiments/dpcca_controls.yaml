# Whether the images help DPCCA
title: "DPCCA: do images help?"
dataset: []
overrides: [task=caption_retrieval]
columns:
  "Task 1, English to German": {metric: en_de_r1, panel: With the weighting that validation data chooses}
  "Task 1, German to English": {metric: de_en_r1, panel: With the weighting that validation data chooses}
  "Task 2, English to German": {metric: en_de_r1, overrides: [dataset=multi30k_task2], panel: With the weighting that validation data chooses}
  "Task 2, German to English": {metric: de_en_r1, overrides: [dataset=multi30k_task2], panel: With the weighting that validation data chooses}
  "Task 1, English to German, plain": {metric: plain_en_de_r1, panel: "As published, with no weighting and no final CCA"}
  "Task 1, German to English, plain": {metric: plain_de_en_r1, panel: "As published, with no weighting and no final CCA"}
  "Task 2, English to German, plain": {metric: plain_en_de_r1, overrides: [dataset=multi30k_task2], panel: "As published, with no weighting and no final CCA"}
  "Task 2, German to English, plain": {metric: plain_de_en_r1, overrides: [dataset=multi30k_task2], panel: "As published, with no weighting and no final CCA"}
rows:
  DPCCA B: {overrides: [model=dpcca_b]}
  NOI: {overrides: [model=noi]}
  DPCCA B + NOI: {overrides: [model=concatenation]}
  DPCCA B with shuffled images: {overrides: [model=dpcca_b, dataset.shuffle_images=true], extra: true}
  NOI + NOI: {overrides: [model=concatenation, model.first=noi], extra: true}
  B less NOI: {less: [DPCCA B, NOI], extra: true}
  B less B with shuffled images: {less: [DPCCA B, DPCCA B with shuffled images], extra: true}
  B + NOI less NOI + NOI: {less: [DPCCA B + NOI, NOI + NOI], extra: true}
notes:
  - R@1 in percent, on Multi30k with stand-in word vectors and image features. Shuffling gives each training photo the features of another.
  - Brackets hold a paired 95% interval over the test photos and the seeds.
