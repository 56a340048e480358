# CorrNetPlus beside CCA and DCCA on Multi30k task 2, where their searches and inputs differ
title: "CorrNetPlus with unequal budgets"
dataset: []
decimals: {Multi30k: 0}
columns:
  Multi30k task 2 R@1:
    {metric: r1, overrides: [task=caption_retrieval, dataset=multi30k_task2_text], panel: Scores}
  With hub correction:
    {metric: corrected_r1, overrides: [task=caption_retrieval, dataset=multi30k_task2_text], panel: Scores}
  Multi30k:
    {metric: fit_seconds, overrides: [task=caption_retrieval, dataset=multi30k_task2_text], panel: Seconds to fit}
rows:
  CCA: {overrides: [model=cca]}
  DCCA: {overrides: [model=dcca]}
  CorrNetPlus: {overrides: [model=corrnet_plus], extra: true}
notes:
  - This comparison favours CorrNetPlus, which is ours. The leaderboard is the fair one.
  - On Multi30k every row trains on all descriptions in all pairings. CorrNetPlus reads bags of words, and the others pretrained vectors.
  - The hub correction marks down a candidate that is near many training descriptions. It is the same for every row.
  - Tuned settings are chosen on validation data, and CorrNetPlus had many more trials than the others.
  - Fit times are rough. They are on one thread of a CPU without bfloat16, beside other work, and some fits were interrupted and resumed. They include compiling, which mostly falls on the first seed.
