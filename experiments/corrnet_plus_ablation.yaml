# What each ingredient of CorrNetPlus adds
title: "CorrNetPlus without each ingredient"
dataset: [MNIST, MFeat]
overrides: [model=corrnet_plus]
columns:
  MNIST transfer:
    metric: transfer
    overrides: [task=mnist_transfer, tuned=rows/corrnet_plus_walk]
    only: [All, No hidden layers, No weight decay, No shifts, No walk]
  MNIST canonical sum:
    metric: canonical_correlation
    overrides: [task=mnist_correlation, tuned=rows/corrnet_plus_shifts]
    only: [All, No weight decay, No shifts, No correlation term]
  Multi30k task 2 R@1:
    metric: r1
    overrides: [task=caption_retrieval, dataset=multi30k_task2_text, model.epochs=1]
    only: [All, No hidden layers, No masking, No stems]
  Documents + EN → FR:
    metric: balanced_accuracy
    overrides: [task=cldc, direction=en_fr, dataset=wikinews_monolingual]
    only: [All, No weight decay, No masking, With stems]
  Look-alike F1:
    metric: look_alike_f1
    overrides: [task=transliteration]
    only: [All, No hidden layers, No weight decay, No masking, No length cues, Bag size for length cues]
  mfeat R@1:
    metric: r1
    overrides: [task=retrieval, "dataset=mfeat_{x}"]
    mean_over: [fou_kar, fou_zer, fac_zer]
    only: [All, No linear start]
  Word retrieval R@1:
    metric: r1
    overrides: [task=word_retrieval]
    only: [All, No linear start]
rows:
  All: {}
  No linear start: {overrides: [model.linear_start=false]}
  No hidden layers: {overrides: ["model.hidden=[]"]}
  No weight decay: {overrides: [model.weight_decay=0]}
  No masking: {overrides: [model.masking=0]}
  No stems: {overrides: [model.stems=false]}
  With stems: {overrides: [model.stems=true]}
  No length cues: {overrides: [dataset.lengths=false]}
  Bag size for length cues: {overrides: [dataset.lengths=false, model.bag_size=true]}
  No shifts: {overrides: [model.image_height=null]}
  No walk: {overrides: [model.walk=0]}
  No correlation term: {overrides: [model.corr_weight=0]}
notes:
  - Each row changes one ingredient of the tuned model, and is not tuned again. On Multi30k all train for one epoch. On documents the model is the leaderboard's, which has no stems.
  - n/a marks a setting that the column's model does not use, or a run that was not made.
  - Transfer is the mean of both directions. The two MNIST columns are different fits, with three hidden layers, and with settings from dozens of validation trials. All columns but MNIST's and mfeat's are on stand-in data.
