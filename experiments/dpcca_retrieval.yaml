# Deep Partial CCA: retrieving an image's description in the other language
title: "DPCCA: description retrieval on Multi30k"
dataset: []
tune: 12
overrides: [task=caption_retrieval]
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
  DPCCA Variant A: {overrides: [model=dpcca_a], paper: [83.6, 82.7]}
  DPCCA Variant B: {overrides: [model=dpcca_b], paper: [84.8, 83.9]}
  DPCCA Variant B + DCCA NOI (Concatenation): {overrides: [model=concatenation], paper: [86.3, 83.7]}
  DCCA NOI: {overrides: [model=noi], paper: [84.9, 83.0, 81.2, 78.8]}
  IMG PIVOTING: {overrides: [model=image_pivoting, model.n_components=256, model.epochs=15, tuned=off], paper: [78.9, 78.1, 77.2, 76.3]}
  BCN: {overrides: [model=bridge_corrnet], paper: [62.8, 62.9, 57.9, 57.0]}
  PCCA: {overrides: [model=pcca], paper: [82.4, 78.7, 78.5, 73.7]}
  CCA: {overrides: [model=cca], paper: [80.3, 75.4, 76.4, 70.4]}
  GCCA: {overrides: [model=gcca], paper: [74.2, 74.3, 69.9, 69.0]}
  DCCA SDL: {overrides: [model=sdl], paper: [55.2, 53.3, 50.7, 48.7]}
  DCCA: {overrides: [model=dcca], paper: [66.4, 67.3, 61.9, 62.1]}
  DCCAE: {overrides: [model=dccae], paper: [60.7, 59.8, 56.4, 54.2]}
  NCCA: {overrides: [model=ncca], paper: [20.5, 21.3, 15.7, 16.5]}
  PPCCA: {overrides: [model=ppcca], paper: [6.3, 8.6, 3.5, 5.0]}
notes:
  - In percent. Each of the 1,000 test descriptions queries all 1,000 translations, without images.
  - The texts are the paper's. spaCy's vectors and a ResNet-50 stand in for its word vectors and VGG features, so the scores cannot be compared with the published ones.
  - The first nine rows' published BLEU+1 is from the slides. All other published values are from the paper's Table 2.
  - Every CCA-type row weights its components as validation data chooses. For NOI, SDL and DPCCA that can add a linear CCA, which their papers lack. BCN's pivot is chosen there too.
  - Image Pivoting has 256 units in place of 1,024, trains for 15 epochs, and is not tuned. The other rows have 128 dimensions, and the concatenation twice that.
