# CorrNetPlus's defaults against tuned baselines, on data that it was not developed on
title: "CorrNetPlus's defaults on held-back data"
dataset: []
columns:
  Digits left to right: {metric: left_to_right, overrides: [task=transfer, +tuned_as=held_back]}
  Digits right to left: {metric: right_to_left, overrides: [task=transfer, +tuned_as=held_back]}
  Digits R@1: {metric: r1, overrides: [task=retrieval]}
  Multi30k EN-FR R@1: {metric: r1, overrides: [task=caption_retrieval, dataset=multi30k_fr_bags]}
rows:
  CCA: {overrides: [model=cca]}
  CorrNet: {overrides: [model=corrnet]}
  CorrNetPlus: {overrides: [model=corrnet_plus, tuned=off], extra: true}
  Without its linear start: {overrides: [model=corrnet_plus, tuned=off, model.linear_start=false], extra: true}
notes:
  - CorrNetPlus has its default settings. The others are tuned for each column on validation data, their width included.
  - R@1 is the mean of both directions, among 497 digits or 1,000 descriptions. All rows read Multi30k as bags of words, which have no linear start.
