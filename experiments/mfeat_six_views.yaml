# Retrieval among all six views of mfeat, for the models of many views
title: "mfeat: retrieval among six views"
dataset: MFeat
tune: 12
fixed: [dataset]
overrides: [task=retrieval, dataset=mfeat, task.all_pairs=true]
columns: {R@1: r1, R@5: r5, R@10: r10}
rows:
  GCCA: {overrides: [model=gcca]}
  Bridge CorrNet: {overrides: [model=bridge_corrnet, model.pivot=4]}
  CorrNetPlus (ours): {overrides: [model=corrnet_plus], extra: true}
notes:
  - In percent among 400 test digits, averaged over all 30 ordered pairs of views. Codes have 40 dimensions. No value is published.
  - Bridge CorrNet's views meet through the pixels.
